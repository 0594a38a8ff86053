#include "contained.h"

static size_t count_enemies(void *field, size_t size) {
  (void)size;
  return (size_t)(*(World **)field)->count;
}

static void *get_enemy(void *field, size_t size, size_t index) {
  (void)size;
  return &(*(World **)field)->enemies[index];
}

const alb_container enemy_list = {.count = count_enemies, .get = get_enemy};

Army *game_army(void) {
  static Army army;
  army.enemies = game_world();
  return &army;
}
