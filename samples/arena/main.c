#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine.h"
#include "options.h"
#include "platform.h"
#include "replay.h"
#include "sandbox_reflect.h"

static alb_registry *registry;
static World world;
static alb_error error;

alb_registry *engine_registry(void) { return registry; }
World *engine_world(void) { return &world; }
void engine_emit(const char *event, const char *type, void *object) {
  (void)event, (void)type, (void)object;
}

static void check(bool ok, const char *message) {
  if (ok) return;
  fprintf(stderr, "arena: %s\n", message);
  exit(EXIT_FAILURE);
}

static void call(const char *function, const alb_value *extra, const alb_value *result) {
  alb_value args[] = {alb_find_root(registry, "game"), extra ? *extra : (alb_value){0}};
  check(!alb_call(registry, function, args, extra ? 2 : 1, result, &error), error.message);
}

int main(int argc, char **argv) {
  Options options = options_parse(argc, argv);
  registry = alb_registry_create(NULL, NULL);
  world_init(&world);
  check(!alb_register(registry, &sandbox_reflect, &error), error.message);
  Path library = platform_own_file("lib/arena/game.so");
  void *code = dlopen(options.library ? options.library : library.text, RTLD_NOW);
  if (!code) check(false, dlerror());
  check(!alb_register(registry, dlsym(code, "game_reflect"), &error), error.message);
  void *game = alb_create(registry, "Game", NULL, &error);
  check(game && !alb_set_root(registry, "game", NULL, game, &error), error.message);
  call("game_start", &(alb_value){alb_find_type(registry, "uint64_t", NULL), &options.seed}, NULL);
  if (options.replay && !replay_start(options.replay)) return EXIT_FAILURE;
  for (uint64_t frame = 0; frame < options.frames; frame++) {
    call("game_step", NULL, NULL);
    if (options.replay) call("game_draw", NULL, NULL);
    replay_end_frame((double)frame / 60);
  }
  call("game_print_score", NULL, NULL);
  printf("frames: %" PRIu64 "\n", options.frames);
  alb_destroy(registry, NULL, game);
  world_finalize(&world);
  alb_registry_destroy(registry);
  return replay_finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
