/* Loads a folder of mods into the large game, and prints what they cost as a Lua table. */
#include <albedo/mods.h>
#include <lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bind/mods/meter.h"
#include "bind/object/lua_compat.h"

extern const alb_module_desc large_reflect;

typedef int (*think_function)(void *self, int input);

typedef struct game {
  alb_mods *mods;
  void *hero;
  think_function *think;
} game;

static void *count_bytes(void *total, void *block, size_t old_size, size_t new_size) {
  *(size_t *)total += new_size - (block ? old_size : 0);
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  (void)fprintf(stderr, "%s: %s\n", mod->name, mod->reason);
  exit(1);
}

static int stand(void *self, int input) { return self ? input : 0; }

static void tick(const game *g) { alb_mods_tick(g->mods, 1e-9); }
static void think(const game *g) { (*g->think)(g->hero, 1); }
static void poll(const game *g) { alb_mods_poll(g->mods, NULL); }

static void emit_unheard(const game *g) {
  alb_mods_emit(g->mods, "footstep", &(alb_event_arg){"Thing1x", g->hero, 0}, 1, NULL);
}

static void emit_heard(const game *g) {
  alb_mods_emit(g->mods, "hit", &(alb_event_arg){"Thing1x", g->hero, 0}, 1, NULL);
}

/* All that alb_call_mod does to account for one call. */
static void account(const game *g) {
  static meter counter;
  static volatile double total;
  timing call = alb_start_timing(&counter, NULL);
  if (g->mods && call.start) total = total + alb_end_timing(&counter, &call, NULL);
}

static void read_clock(const game *g) {
  if (g->mods) alb_nanoseconds();
}

/* The best of several rounds, in nanoseconds of CPU time. */
static void measure(const char *name, void (*step)(const game *), const game *g, int count) {
  double best = 1e18;
  for (int round = 0; round < 7; round++) {
    clock_t start = clock();
    for (int i = 0; i < count; i++) step(g);
    double each = 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / count;
    if (each < best) best = each;
  }
  printf("%s = %f, ", name, best);
}

/* With no library at all. */
static size_t bare_state_bytes(void) {
  size_t bytes = 0;
  lua_State *L = alb_new_lua_state(count_bytes, &bytes);
  size_t size = bytes;
  lua_close(L);
  return size;
}

int main(int argc, char **argv) {
  size_t bytes = 0;
  alb_error error = {.message = "usage: host FOLDER"};
  alb_registry *registry = alb_registry_create(count_bytes, &bytes);
  const alb_type *type = NULL;
  game g = {alb_mods_create(registry, &(alb_mods_options){.report = report}, &error), NULL, NULL};
  if (argc != 2 || alb_register(registry, &large_reflect, &error) ||
      !(g.hero = alb_create(registry, "Thing1x", &type, &error)) ||
      alb_set_root(registry, "hero", type, g.hero, &error) || alb_mods_expose(g.mods, "*", &error))
    report(NULL, &(alb_mod_info){.name = "host", .reason = error.message});
  g.think = (void *)((char *)g.hero + alb_field_offset(alb_find_field(type, "think")));
  *g.think = stand;
  size_t before = bytes;
  if (alb_mods_load(g.mods, argv[1], &error))
    report(NULL, &(alb_mod_info){.name = "host", .reason = error.message});
  tick(&g);
  printf("{ bytes = %zu, bare = %zu, ", bytes - before, bare_state_bytes());
  measure("tick", tick, &g, 2000);
  measure("unheard", emit_unheard, &g, 200000);
  measure("heard", emit_heard, &g, 20000);
  measure("think", think, &g, 20000);
  measure("accounting", account, &g, 2000000);
  measure("clock", read_clock, &g, 200000);
  printf("short_call = %d, ", SHORT_CALL);
  measure("poll", poll, &g, 5);
  puts("}");
  alb_mods_destroy(g.mods);
  alb_destroy(registry, type, g.hero);
  alb_registry_destroy(registry);
  return 0;
}
