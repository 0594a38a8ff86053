/* The kinds of entity. */
#include <string.h>

#include "systems.h"

/* A zero leaves the component out. */
typedef struct Blueprint {
  char name[NAME_SIZE];
  Team team;
  float color[3];
  double radius, mass;
  double hp;
  double speed;
  Tactic tactic;
  bool armed;
  GunKind gun;
  double spikes;
  int points;
  double healing;
  int ammo;
  double lifetime;
} Blueprint;

// clang-format off
static const Blueprint blueprints[] = {
  [KIND_HERO] = {"hero", TEAM_HEROES, {0.15F, 0.45F, 0.95F}, 0.5, 20,
                 .hp = 100, .speed = 5, .tactic = TACTIC_SURVIVE, .armed = true},
  [KIND_GRUNT] = {"grunt", TEAM_MONSTERS, {0.9F, 0.25F, 0.2F}, 0.45, 10,
                  .hp = 30, .speed = 3.5, .spikes = 30, .points = 10},
  [KIND_HOPPER] = {"hopper", TEAM_MONSTERS, {0.95F, 0.6F, 0.1F}, 0.35, 6,
                   .hp = 20, .speed = 5.5, .tactic = TACTIC_POUNCE, .spikes = 40, .points = 20},
  [KIND_SPITTER] = {"spitter", TEAM_MONSTERS, {0.6F, 0.3F, 0.8F}, 0.4, 8,
                    .hp = 30, .speed = 2.5, .tactic = TACTIC_SKIRMISH, .armed = true,
                    .gun = GUN_SPIT, .points = 30},
  [KIND_BRUTE] = {"brute", TEAM_MONSTERS, {0.5F, 0.1F, 0.1F}, 0.9, 60,
                  .hp = 150, .speed = 2.5, .spikes = 90, .points = 100},
  [KIND_MEDKIT] = {"medkit", TEAM_NEUTRAL, {0.2F, 0.8F, 0.35F}, 0.3, 1,
                   .healing = 25, .lifetime = 10},
  [KIND_CRATE] = {"crate", TEAM_NEUTRAL, {0.75F, 0.6F, 0.35F}, 0.3, 1,
                  .gun = GUN_SHOTGUN, .ammo = 8, .lifetime = 10},
  [KIND_SHOT] = {"shot", TEAM_NEUTRAL, {0.1F, 0.1F, 0.1F}, 0.1, 0.1, .lifetime = 2},
};
// clang-format on

/* Fields that are not set here keep what the components' `init` gave them. */
static void add_fighter_parts(Entity *entity, const Blueprint *plan) {
  Health *health = plan->hp ? ADD(entity, Health) : NULL;
  if (health) health->hp = health->max_hp = plan->hp;
  Brain *brain = plan->speed ? ADD(entity, Brain) : NULL;
  if (brain) {
    brain->tactic = plan->tactic;
    brain->speed = plan->speed;
  }
  Weapon *weapon = plan->armed ? ADD(entity, Weapon) : NULL;
  if (weapon) weapon->gun = plan->gun;
  Spikes *spikes = plan->spikes ? ADD(entity, Spikes) : NULL;
  if (spikes) spikes->damage = plan->spikes;
  Bounty *bounty = plan->points ? ADD(entity, Bounty) : NULL;
  if (bounty) bounty->points = plan->points;
}

static void add_item_parts(Entity *entity, const Blueprint *plan) {
  Pickup *pickup = plan->healing || plan->ammo ? ADD(entity, Pickup) : NULL;
  if (pickup) {
    pickup->healing = plan->healing;
    pickup->gun = plan->gun;
    pickup->ammo = plan->ammo;
  }
  Lifetime *lifetime = plan->lifetime ? ADD(entity, Lifetime) : NULL;
  if (lifetime) lifetime->seconds = plan->lifetime;
}

Entity *game_spawn(Game *game, Kind kind, Vec3 pos) {
  if ((size_t)kind >= sizeof blueprints / sizeof *blueprints) return NULL;
  const Blueprint *plan = &blueprints[kind];
  Entity *entity = alb_create(engine_registry(), "Entity", NULL, NULL);
  if (!entity || !game_adopt(game, entity)) {
    alb_destroy(engine_registry(), NULL, entity);
    return NULL;
  }
  entity->pos = clamp_each(pos, MAX_REACH);
  memcpy(entity->name, plan->name, sizeof entity->name);
  memcpy(entity->color, plan->color, sizeof entity->color);
  entity->team = plan->team;
  entity->traits = plan->hp ? TRAIT_SOLID : kind == KIND_SHOT ? TRAIT_FLYING : 0;
  entity->radius = plan->radius;
  entity->mass = plan->mass;
  add_fighter_parts(entity, plan);
  add_item_parts(entity, plan);
  return entity;
}
