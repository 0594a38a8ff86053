/* All that the arena needs in order to have mods, beside the calls in host.c. */
#include <stdio.h>
#include <string.h>

#include "engine.h"
#include "host.h"

/* Not a time, so that a slow machine plays the same game as a fast one. */
#define INSTRUCTIONS_IN_A_CALL 40000000
/* For the few loops whose cost no count of instructions shows. */
#define SECONDS_IN_A_CALL 3

static const char exposed[] =
    "game Game -Game.mods -Game.random Rules Armory Gun Hit Entity Entity.target "
    "Component Health Brain Weapon Spikes Warhead Lifetime Pickup Bounty "
    "Kind GunKind Tactic Team Traits MAX_* FRAME_SECONDS Vec3 vec3_* "
    "game_hero game_spawn game_find game_entrance game_blast "
    "entity_* -entity_init -entity_finalize";

static void print(void *context, const char *mod, const char *text) {
  (void)context, (void)mod;
  puts(text);
}

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  fflush(stdout);
  if (mod->state == ALB_MOD_RUNNING) {
    fprintf(stderr, "mod %s reloaded\n", mod->name);
    return;
  }
  const char *fate = mod->state == ALB_MOD_DISABLED ? "disabled" : "not reloaded";
  fprintf(stderr, "mod %s %s: %s\n", mod->name, fate, mod->reason);
  if (*mod->traceback) fprintf(stderr, "%s\n", mod->traceback);
}

static bool is_entity(const alb_type *type) { return strcmp(alb_type_name(type), "Entity") == 0; }

static void *refuse(alb_error *error, const char *reason) {
  error->status = ALB_ERROR_ARGUMENT;
  snprintf(error->message, sizeof error->message, "%s", reason);
  return NULL;
}

static void *spawn(void *context, const alb_type *type, void *object, alb_error *error) {
  (void)context;
  if (!is_entity(type))
    return refuse(error, "only an Entity can be spawned; entity:add makes a component");
  bool adopted = false;
  host_call("game_adopt", (alb_value){type, object}, host_value("bool", &adopted));
  return adopted ? object : refuse(error, "the arena is full");
}

/* These two let mod.data(entity) be saved. */
static uint64_t object_id(void *context, const alb_type *type, const void *object) {
  (void)context;
  if (!is_entity(type)) return 0;
  return *(uint64_t *)host_field((alb_value){type, (void *)object}, "id", "uint64_t");
}

static void *find_object(void *context, const alb_type *type, uint64_t id) {
  (void)context;
  void *entity = NULL;
  if (is_entity(type))
    host_call("game_find", host_value("uint64_t", &id), (alb_value){NULL, &entity});
  return entity;
}

alb_mods *modding_create(uint64_t seed) {
  alb_error error;
  alb_mods_options options = {.print = print,
                              .report = report,
                              .spawn = spawn,
                              .object_id = object_id,
                              .find_object = find_object,
                              .time_limit = SECONDS_IN_A_CALL,
                              .instruction_limit = INSTRUCTIONS_IN_A_CALL,
                              .seed = seed};
  alb_mods *mods = alb_mods_create(engine_registry(), &options, &error);
  host_check(mods && !alb_mods_expose(mods, exposed, &error), &error);
  return mods;
}
