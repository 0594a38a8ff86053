/* What the components do in a frame: shooting, hitting, healing and dying. */
#include <string.h>

#include "systems.h"

bool is_foe(const Entity *entity, Entity *other) {
  return other && entity->team != other->team && entity->team != TEAM_NEUTRAL &&
         other->team != TEAM_NEUTRAL && !other->dead && COMPONENT(other, Health);
}

void entity_hurt(Entity *entity, double damage) {
  Health *health = COMPONENT(entity, Health);
  if (health && !(entity->traits & TRAIT_INVULNERABLE))
    health->wounds = clamp(health->wounds + damage, 0, MAX_HP);
}

static void heal(Entity *entity, double amount) {
  Health *health = COMPONENT(entity, Health);
  if (health && health->hp < health->max_hp) health->hp = fmin(health->hp + amount, health->max_hp);
}

void touch(Entity *entity, Entity *other) {
  const Spikes *spikes = is_foe(entity, other) ? COMPONENT(entity, Spikes) : NULL;
  if (spikes) entity_hurt(other, spikes->damage * FRAME_SECONDS);
}

void game_blast(Game *game, const Entity *source, double radius, double damage, double knockback) {
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *victim = game->entities[i];
    if (!is_foe(source, victim) || entity_gap(source, victim) > radius) continue;
    Vec3 up_and_away = vec3_add(heading(source->pos, victim->pos), (Vec3){0, 0.6, 0});
    entity_hurt(victim, damage);
    entity_push(victim, vec3_scale(vec3_normalized(up_and_away), knockback));
  }
}

/* ---- Weapons ---- */

static const Gun *gun_of(const Game *game, GunKind kind) {
  switch (kind) {
  case GUN_SHOTGUN: return &game->armory.shotgun;
  case GUN_LAUNCHER: return &game->armory.launcher;
  case GUN_SPIT: return &game->armory.spit;
  case GUN_PISTOL: break;
  }
  return &game->armory.pistol;
}

/* Towards where the target will be when the shot gets there. */
static Vec3 aim(const Entity *shooter, const Gun *gun) {
  const Entity *target = shooter->target;
  double seconds = entity_gap(shooter, target) / gun->speed;
  Vec3 lead = {target->vel.x * seconds, 0, target->vel.z * seconds};
  return vec3_normalized(vec3_sub(vec3_add(target->pos, lead), shooter->pos));
}

static void launch_pellet(Game *game, const Entity *shooter, const Gun *gun) {
  Entity *shot = game_spawn(game, KIND_SHOT, shooter->pos);
  Warhead *warhead = shot ? ADD(shot, Warhead) : NULL;
  if (!warhead) return;
  warhead->damage = gun->damage;
  warhead->blast = gun->blast;
  warhead->knockback = gun->knockback;
  Quat stray = quat_from_axis_angle((Vec3){0, 1, 0}, game_random(game, -gun->spread, gun->spread));
  shot->vel = clamp_each(vec3_scale(quat_rotate(stray, aim(shooter, gun)), gun->speed), MAX_SPEED);
  shot->team = shooter->team;
  shot->radius += gun->blast / 30;
  memcpy(shot->color, shooter->color, sizeof shot->color);
}

static void run_weapon(Game *game, Entity *entity, Weapon *weapon) {
  if (!count_down(&weapon->cooldown) || !entity->target) return;
  const Gun *gun = gun_of(game, weapon->gun);
  for (int i = 0; i < gun->pellets; i++) launch_pellet(game, entity, gun);
  weapon->cooldown = gun->interval;
  if (weapon->ammo > 0 && --weapon->ammo == 0) weapon->gun = GUN_PISTOL;
}

static bool has_struck(Game *game, const Entity *shot) {
  double edge = game->rules.size - shot->radius;
  if (shot->pos.y <= shot->radius || fabs(shot->pos.x) >= edge || fabs(shot->pos.z) >= edge)
    return true;
  for (size_t i = 0; i < game->entity_count; i++)
    if (entity_gap(shot, game->entities[i]) <= 0 && is_foe(shot, game->entities[i])) return true;
  return false;
}

static void run_warhead(Game *game, Entity *shot, const Warhead *warhead) {
  if (!has_struck(game, shot)) return;
  game_blast(game, shot, warhead->blast, warhead->damage, warhead->knockback);
  entity_dismiss(shot);
}

/* ---- Pickups ---- */

static void run_pickup(Game *game, Entity *item, const Pickup *pickup) {
  Entity *hero = game_hero(game);
  if (!hero || hero == item || entity_gap(hero, item) > 0) return;
  heal(hero, pickup->healing);
  Weapon *weapon = pickup->ammo ? ADD(hero, Weapon) : NULL;
  if (weapon) {
    weapon->gun = pickup->gun;
    weapon->ammo = pickup->ammo;
  }
  entity_dismiss(item);
  EMIT("pickup", {.object = hero}, {.object = item});
}

static void drop_pickup(Game *game, Vec3 pos) {
  double luck = game_random(game, 0, 1);
  Entity *item = game_spawn(game, luck < 0.4 ? KIND_MEDKIT : KIND_CRATE, pos);
  Pickup *pickup = item ? COMPONENT(item, Pickup) : NULL;
  if (!pickup) return;
  item->vel.y = 4;
  if (luck > 0.75) pickup->gun = GUN_LAUNCHER;
}

/* ---- A frame ---- */

void run_components(Game *game, Entity *entity) {
  if (entity->dead) return;
  Weapon *weapon = COMPONENT(entity, Weapon);
  if (weapon) run_weapon(game, entity, weapon);
  const Warhead *warhead = entity->announced ? COMPONENT(entity, Warhead) : NULL;
  if (warhead) run_warhead(game, entity, warhead);
  Lifetime *lifetime = COMPONENT(entity, Lifetime);
  if (lifetime && count_down(&lifetime->seconds)) entity_dismiss(entity);
  const Pickup *pickup = COMPONENT(entity, Pickup);
  if (pickup) run_pickup(game, entity, pickup);
}

static void die(Game *game, Entity *entity) {
  entity_dismiss(entity);
  if (entity == game_hero(game)) game->defeats++;
  const Bounty *bounty = COMPONENT(entity, Bounty);
  if (bounty) {
    game->score += (uint64_t)bounty->points;
    game->kills++;
    if (game_random(game, 0, 1) < bounty->drop_chance) drop_pickup(game, entity->pos);
  }
  EMIT("death", {.object = entity});
}

void settle_wounds(Game *game, Entity *entity) {
  Health *health = entity->dead ? NULL : COMPONENT(entity, Health);
  if (health && health->wounds > 0) {
    Hit hit = {entity, health->wounds};
    health->wounds = 0;
    EMIT("hit", {.type = "Hit", .object = &hit, .flags = ALB_EVENT_SCOPED});
    health = COMPONENT(entity, Health); /* a mod may have removed it */
    if (health) health->hp = clamp(health->hp - hit.damage, 0, MAX_HP);
  }
  if (health && health->hp == 0)
    die(game, entity);
  else if (health && health->regeneration > 0)
    heal(entity, health->regeneration * FRAME_SECONDS);
}
