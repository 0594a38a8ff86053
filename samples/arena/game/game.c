/* The list of entities, and the order of a frame. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "systems.h"

static const Rules default_rules = {
    .gravity = 9.81, .down.y = -1, .size = 10, .crowd = 6, .spawn_interval = 0.6, .rest = 2};

// clang-format off
static const Armory default_armory = {
  /*           interval pellets spread speed damage blast knockback */
  .pistol   = {0.3,     1,      0.04,  24,   10,    0,    15},
  .shotgun  = {0.9,     5,      0.3,   22,   5,     0,    15},
  .launcher = {1,       1,      0,     14,   60,    3,    90},
  .spit     = {1.5,     1,      0.1,   11,   12,    0,    0},
};
// clang-format on

void game_init(Game *game) {
  game->rules = default_rules;
  game->armory = default_armory;
}

void game_finalize(Game *game) {
  for (size_t i = 0; i < game->entity_count; i++)
    alb_destroy(engine_registry(), NULL, game->entities[i]);
  free(game->entities);
  free(game->mods);
  *game = (Game){0};
}

void game_start(Game *game, uint64_t seed) {
  game->random = seed;
  game_spawn(game, KIND_HERO, (Vec3){0, 0.5, 0});
}

/* SplitMix64. */
double game_random(Game *game, double low, double high) {
  uint64_t bits = game->random += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* ---- Entities ---- */

bool game_adopt(Game *game, Entity *entity) {
  if (game->entity_count >= MAX_ENTITIES) return false;
  Entity **list = realloc(game->entities, (game->entity_count + 1) * sizeof *list);
  if (!list) return false;
  game->entities = list;
  list[game->entity_count++] = entity;
  entity->id = ++game->last_id;
  return true;
}

Entity *game_find(Game *game, uint64_t id) {
  for (size_t i = 0; i < game->entity_count; i++)
    if (game->entities[i] && game->entities[i]->id == id) return game->entities[i];
  return NULL;
}

static void remove_entity(Game *game, size_t index) {
  Entity **place = &game->entities[index];
  alb_destroy(engine_registry(), NULL, *place);
  memmove(place, place + 1, (--game->entity_count - index) * sizeof *place);
}

static bool is_in_game(const Game *game, const Entity *entity) {
  for (size_t i = 0; i < game->entity_count; i++)
    if (game->entities[i] == entity) return true;
  return false;
}

static void forget_lost_targets(Game *game) {
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *entity = game->entities[i];
    if (entity->target && !is_in_game(game, entity->target)) entity->target = NULL;
  }
}

/* The inspector, or an edited save, may have left gaps, too many entities, or ones with no id. */
static void accept_edits(Game *game) {
  for (size_t i = game->entity_count; i-- > 0;) {
    if (!game->entities[i] || i >= MAX_ENTITIES)
      remove_entity(game, i);
    else if (!game->entities[i]->id)
      game->entities[i]->id = ++game->last_id;
  }
  forget_lost_targets(game);
}

Entity *game_hero(Game *game) {
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *entity = game->entities[i];
    if (entity && entity->team == TEAM_HEROES && entity_get(entity, "Health")) return entity;
  }
  return NULL;
}

/* ---- A frame ---- */

static void announce(Entity *entity) {
  entity->announced = true;
  EMIT("spawn", {.object = entity});
}

static void act(Game *game, Entity *entity) {
  if (!entity->announced) announce(entity);
  if (entity->think && !entity->dead && !(entity->traits & TRAIT_STUNNED))
    entity->think(entity, game);
}

static void remove_the_dead(Game *game) {
  for (size_t i = game->entity_count; i-- > 0;)
    if (game->entities[i]->dead) remove_entity(game, i);
  forget_lost_targets(game);
}

double game_step(Game *game) {
  accept_edits(game);
  if (game->paused) return 0;
  game->frame++;
  run_waves(game);
  for (size_t i = 0; i < game->entity_count; i++) act(game, game->entities[i]);
  move_entities(game);
  for (size_t i = 0; i < game->entity_count; i++) run_components(game, game->entities[i]);
  for (size_t i = 0; i < game->entity_count; i++) settle_wounds(game, game->entities[i]);
  remove_the_dead(game);
  return FRAME_SECONDS;
}

void game_print_score(const Game *game) {
  printf("score: %" PRIu64 " (wave %d, %" PRIu64 " kills, %" PRIu64 " defeats)\n", game->score,
         game->wave, game->kills, game->defeats);
}
