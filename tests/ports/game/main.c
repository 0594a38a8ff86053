/* Runs the mods in the folder argv[1]. With those beside this file, it prints "hp 80, x 2". */
#include <albedo/mods.h>
#include <stdio.h>

#include "game.h"

extern const alb_module_desc game_reflect;

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  if (mod->state != ALB_MOD_RUNNING) printf("%s: %s\n", mod->name, mod->reason);
}

int main(int argc, char **argv) {
  Enemy boss = {.hp = 100};
  alb_error error;
  alb_registry *registry = alb_registry_create(NULL, NULL);
  alb_mods_options options = {.report = report};
#ifdef __EMSCRIPTEN__ /* It has no thread to keep a time limit. */
  options.instruction_limit = 1000000;
#endif
  alb_mods *mods = alb_mods_create(registry, &options, &error);
  if (!mods || alb_register(registry, &game_reflect, &error) ||
      alb_set_root(registry, "boss", alb_find_type(registry, "Enemy", NULL), &boss, &error) ||
      alb_mods_expose(mods, "Enemy Hit boss", &error) ||
      alb_mods_load(mods, argv[argc - 1], &error)) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  for (int frame = 0; frame < 4; frame++) {
    alb_mods_tick(mods, 0.5);
    Hit hit = {10};
    alb_event_arg argument = {.type = "Hit", .object = &hit, .flags = ALB_EVENT_SCOPED};
    alb_mods_emit(mods, "hit", &argument, 1, NULL);
    boss.hp -= hit.damage;
  }
  printf("hp %d, x %g\n", boss.hp, boss.x);
  alb_mods_destroy(mods);
  alb_registry_destroy(registry);
  return 0;
}
