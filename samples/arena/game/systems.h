/* What the gameplay's files share. It is not reflected.

   Mods and the inspector may write anything that the annotations allow, so two rules hold:
   - A mod's code runs in `think` and in EMIT. It may add entities and remove components,
     so lists are walked by index, and a component is looked up again afterwards. Entities stay
     until the end of the frame.
   - Every field is kept within its `range`, or the game could not be saved. */
#ifndef ARENA_SYSTEMS_H
#define ARENA_SYSTEMS_H

#include <math.h>

#include "engine.h"
#include "game.h"

/* An entity's component if it is enabled, and else NULL: COMPONENT(entity, Health). */
#define COMPONENT(entity, Type) ((Type *)entity_enabled(entity, #Type))
Component *entity_enabled(Entity *entity, const char *type);

#define ADD(entity, Type) ((Type *)entity_add(entity, #Type))

/* From `low` up to `high`. */
double game_random(Game *game, double low, double high);

/* Whether `other` is alive, can be hurt, and is on the other side. */
bool is_foe(const Entity *entity, Entity *other);

void run_waves(Game *game);
void move_entities(Game *game);
void run_components(Game *game, Entity *entity);
void settle_wounds(Game *game, Entity *entity);

/* Two solid entities are in contact. */
void touch(Entity *entity, Entity *other);

/* NaN becomes `low`. */
static inline double clamp(double value, double low, double high) {
  return value > low ? (value < high ? value : high) : low;
}

static inline Vec3 clamp_each(Vec3 v, double limit) {
  return (Vec3){clamp(v.x, -limit, limit), clamp(v.y, -limit, limit), clamp(v.z, -limit, limit)};
}

/* Takes a frame off a timer, and tells whether it has run out. */
static inline bool count_down(double *seconds) {
  *seconds = clamp(*seconds - FRAME_SECONDS, 0, MAX_SECONDS);
  return *seconds == 0;
}

/* The direction from one point to another, along the floor. */
static inline Vec3 heading(Vec3 from, Vec3 to) {
  return vec3_normalized((Vec3){to.x - from.x, 0, to.z - from.z});
}

#endif
