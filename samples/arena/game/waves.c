/* Sends in ever larger waves of monsters, and starts over when the hero has died. */
#include "systems.h"

Vec3 game_entrance(Game *game) {
  double edge = game->rules.size - 1, along = game_random(game, -edge, edge);
  switch ((int)game_random(game, 0, 4)) {
  case 0: return (Vec3){edge, 2, along};
  case 1: return (Vec3){-edge, 2, along};
  case 2: return (Vec3){along, 2, edge};
  default: return (Vec3){along, 2, -edge};
  }
}

/* Each of the first waves brings one more kind. */
static Kind pick_monster(Game *game) {
  static const Kind menu[] = {KIND_GRUNT, KIND_HOPPER, KIND_SPITTER, KIND_GRUNT, KIND_BRUTE};
  int choices = (int)clamp(game->wave, 1, (int)(sizeof menu / sizeof *menu));
  return menu[(int)game_random(game, 0, choices)];
}

static int count_monsters(Game *game) {
  int count = 0;
  for (size_t i = 0; i < game->entity_count; i++) {
    Entity *entity = game->entities[i];
    count += entity->team == TEAM_MONSTERS && entity_get(entity, "Health");
  }
  return count;
}

static void start_over(Game *game) {
  for (size_t i = 0; i < game->entity_count; i++)
    if (game->entities[i]->team == TEAM_MONSTERS) entity_dismiss(game->entities[i]);
  game->wave = game->reserves = 0;
  game->countdown = game->rules.rest;
  game_spawn(game, KIND_HERO, (Vec3){0, 3, 0});
}

static void start_wave(Game *game) {
  if (game->wave < MAX_WAVE) game->wave++;
  game->reserves = 2 + 2 * game->wave;
  game->countdown = game->rules.rest;
  EMIT("wave", {.type = "int", .object = &(int){game->wave}});
}

static void send_monster(Game *game) {
  Kind kind = pick_monster(game);
  if (game_spawn(game, kind, game_entrance(game))) game->reserves--;
  game->countdown = game->rules.spawn_interval;
}

void run_waves(Game *game) {
  if (!game_hero(game)) {
    start_over(game);
  } else if (count_down(&game->countdown)) {
    int monsters = count_monsters(game);
    if (game->reserves == 0 && monsters == 0)
      start_wave(game);
    else if (game->reserves > 0 && monsters < game->rules.crowd)
      send_monster(game);
  }
}
