-- Families of C declarations in common styles, for report_property_spec.lua. Each function touches
-- all the memory that its style allows, and trusts every count and pointer.
--
-- In a family, @ is a number of its own, $name is a word from `names`, and <words> are annotations
-- that may be left out. Those in ALB(...) are the ones that no header hints at.
local families = {}

families.names = {
  count = { "n", "count", "size", "len", "num_items", "itemCount", "capacity", "nmemb" },
  items = { "items", "points", "list", "array", "values" },
  free = { "free", "destroy", "delete", "unload", "release", "dispose", "close" },
  Options = { "Options", "Config", "Desc", "Def", "Callbacks" },
}

families.prelude = [[
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
typedef struct Vec { float x, y; } Vec;
]]

families.helpers = [[
static volatile int sink;
static void touch(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) sink = ((const char *)bytes)[i];
}
static int *block(void) { int *made = malloc(sizeof *made); *made = 7; return made; }
static void check(const int *made) { if (*made != 7) abort(); }
static void drop(int *made) { check(made); *(volatile int *)made = 0; free(made); }
enum { IDS = 9000, FIRST_ID = 5000 }; /* no script makes up an id that was given out */
]]

-- One declaration a line. What follows `=>` is a function's body.
families.list = { [[
typedef struct Ship@ Ship@;
Ship@ *ship@_new(void) <owned(ship@_$free)> => return (Ship@ *)block();
void ship@_$free(Ship@ *ship <destroys>) => drop((int *)ship);
void ship@_use(const Ship@ *ship) => check((const int *)ship);
void ship@_visit(Ship@ *ship, void (*visit)(Ship@ *ship)) => visit(ship); check((int *)ship);
]], [[
typedef struct Car@ { Vec wheel; } Car@;
Car@ *car@_new(void) <unowned> => return calloc(1, sizeof(Car@));
void car@_$free(Car@ *car <destroys>, bool quietly) => (void)quietly; free(car);
]], [[
typedef struct Bus@ { Vec wheel; } Bus@;
Bus@ *bus@_new(void) <owned(bus@_$free)> => return calloc(1, sizeof(Bus@));
void bus@_$free(Bus@ *bus <destroys>) => free(bus);
Vec *bus@_wheel(Bus@ *bus) <borrowed(bus)> => return &bus->wheel;
]], [[
void draw@(const Vec *$items <len($count)>, int $count) => touch($items, $count * sizeof(Vec));
void sum@(size_t $count, const int *$items <len($count)>) => touch($items, $count * sizeof(int));
void fill@(Vec *$items <len($count)>, int $count) => memset($items, 0, $count * sizeof(Vec));
void pack@(const float *xyz <len($count * 3)>, int $count) => touch(xyz, $count * 12u);
void send@(const char *text <len(length)>, size_t length) => touch(text, length);
void size@(int *width <out>) => *width = 1;
void args@(const char *const *names <terminated>) => while (*names) sink = (int)strlen(*names++);
]], [[
typedef struct Image@ { char *data <len(w * h)>; int w, h; } Image@;
Image@ image@_load(void) <owned(image@_$free)> => return (Image@){calloc(6, 1), 2, 3};
void image@_$free(Image@ image <destroys>) => free(image.data);
void image@_show(Image@ image) => if (image.data) touch(image.data, image.w * image.h);
void image@_grow(Image@ *image) => free(image->data); *image = (Image@){calloc(20, 1), 4, 5};
typedef struct Sprite@ { Image@ image; Image@ frames[2]; } Sprite@;
void sprite@_show(const Sprite@ *s) => image@_show(s->image); image@_show(s->frames[1]);
]], [[
typedef struct Sound@ { void *samples; unsigned frames <readonly>; } Sound@;
Sound@ sound@_load(void) <owned(sound@_$free)> => return (Sound@){calloc(3, 1), 3};
void sound@_$free(Sound@ sound <destroys>) => free(sound.samples);
void sound@_play(Sound@ sound) => if (sound.samples) touch(sound.samples, sound.frames);
]], [[
typedef struct Body@ { unsigned index; } <handle(body@_is_valid)> Body@;
#static int *bodies@[IDS]; static bool gone@[IDS]; static unsigned made@ = FIRST_ID;
#static int *body@_at(Body@ b) { return b.index < IDS ? bodies@[b.index] : NULL; }
bool body@_is_valid(Body@ b) => return body@_at(b) && !gone@[b.index];
Body@ body@_new(void) => bodies@[made@] = block(); return (Body@){made@++};
void body@_$free(Body@ b <destroys>) => if (body@_at(b)) drop(body@_at(b)), gone@[b.index] = true;
void body@_push(Body@ b) => if (body@_at(b)) check(body@_at(b));
typedef struct Joint@ { Body@ a, b; } Joint@;
void joint@_make(const Joint@ *joint) => body@_push(joint->a); body@_push(joint->b);
]], [[
typedef unsigned Timer@ ALB(handle);
#static int *timers@[IDS]; static unsigned started@;
Timer@ timer@_start(void) => timers@[started@] = block(); return started@++;
void timer@_$free(Timer@ timer <destroys>) => drop(timers@[timer]);
void timer@_read(Timer@ timer) => check(timers@[timer]);
]], [[
typedef struct World@ World@;
typedef struct Events@ { Vec *$items <len($count)>; int $count; } Events@;
#struct World@ { Vec *hits; };
World@ *world@_new(void) <owned(world@_$free)> => return calloc(1, sizeof(World@));
void world@_$free(World@ *world <destroys>) => free(world->hits); free(world);
void world@_step(World@ *w ALB(clears)) => free(w->hits); w->hits = calloc(2, sizeof(Vec));
Events@ world@_events(World@ *w) <borrowed(w)> => return (Events@){w->hits, w->hits ? 2 : 0};
]], [[
typedef struct Path@ { const Vec *$items <len($count)>; int $count; } Path@;
void path@_draw(const Path@ *path) => touch(path->$items, path->$count * sizeof(Vec));
typedef struct Packet@ { int $count; short $items[] <len($count)>; } Packet@;
void packet@_send(const Packet@ *packet) => touch(packet->$items, packet->$count * sizeof(short));
]], [[
typedef struct Bell@$Options { void (*ring)(void); } Bell@$Options;
#static const Bell@$Options *kept@;
void bell@_install(const Bell@$Options *bell <retained>) => kept@ = bell;
void bell@_ring(void) => if (kept@ && kept@->ring) kept@->ring();
]] }

return families
