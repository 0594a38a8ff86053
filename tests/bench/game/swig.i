/* SWIG, with what the cases need added. It gives C no Lua function, so it cannot do `think`. */
%module game_swig
%{
#include "tests/bench/game/game.h"
typedef struct EnemyList EnemyList;
struct EnemyList { Enemy *enemies; int count; };
%}
#define ALB(...)
%include <stdint.i>

%typemap(in, numinputs=0) Hit *hit { $1 = malloc(sizeof(Hit)); }
%typemap(argout) Hit *hit { SWIG_NewPointerObj(L, $1, $1_descriptor, 1); SWIG_arg++; }

/* World has the same layout as EnemyList. */
%ignore World::enemies;
%rename(enemies) World::list;
%include "game.h"

typedef struct EnemyList {} EnemyList;
%extend EnemyList {
  Enemy *__getitem(int i) { return i >= 1 && i <= $self->count ? &$self->enemies[i - 1] : NULL; }
}
%extend World { EnemyList *const list; }
%{
#define World_list_get(world) ((EnemyList *)(world))
%}
%extend Vec3 {
  Vec3(float x, float y, float z) {
    Vec3 *v = malloc(sizeof *v);
    *v = (Vec3){x, y, z};
    return v;
  }
  Vec3 __add(Vec3 b) { return vec3_add(*$self, b); }
  Vec3 __mul(float s) { return vec3_scale(*$self, s); }
}
