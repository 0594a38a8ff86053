/* Two mods that act at random, in a game that trusts what mods must not be able to break. */
/* Fixtures: mods/dungeon */
#include <stdlib.h>

#include "mods_support.h"

static void use(Enemy *enemy) {
  assert_string_equal(enemy->kind, "orc");
  assert_in_range(enemy->hp, 0, MAX_HP);
  assert_true(enemy->id > 0 && enemy->stance == MOOD_CALM && !enemy->grip_count && !enemy->leader);
  assert_true(enemy->think && enemy->on_hit && enemy->pick && enemy->aim && enemy->greet);
  if (enemy->title) assert_in_range(strlen(enemy->title), 0, 1 << 20);
  if (enemy->loot) enemy->loot->gold ^= 1;
  if (enemy->target) assert_string_equal(enemy->target->kind, "orc");
  float spread = 0;
  if (enemy->id % 2)
    enemy->think(enemy, 1);
  else
    enemy->aim(enemy, &spread);
}

static void install_monkeys(void) {
  static char code[8192];
  FILE *file = fopen("tests/fixtures/mods/dungeon/monkey.lua", "rb");
  assert_non_null(file);
  code[fread(code, 1, sizeof code - 1, file)] = '\0';
  assert_int_equal(fclose(file), 0);
  write_file("a/init.lua", code);
  write_file("b/init.lua", code);
}

/* Not with the functions that leave the fixture's own rules to their callers. */
static void start(uint64_t seed) {
  game.options.seed = seed;
  game.options.instruction_limit = 10000000;
  make_host();
  assert_ok(alb_mods_expose(game.mods, exposed_names, &the.error));
  assert_ok(alb_mods_expose(game.mods, "-enemy_hurt -world_signal -Enemy.on_hit", &the.error));
  assert_ok(alb_mods_load(game.mods, game.folder, &the.error));
  assert_log("");
}

TEST(no_mistake_of_a_mods_breaks_the_game) {
  const char *seeds = getenv("MONKEY_SEEDS");
  install_monkeys();
  for (long seed = seeds ? strtol(seeds, NULL, 10) : 3; seed; seed--) {
    start((uint64_t)seed);
    for (int frame = 1; frame <= 60; frame++) {
      alb_mods_tick(game.mods, 0.3);
      for (int i = 0; i < game.world.count; i++) use(game.world.enemies[i]);
      if (game.listener) game.listener(1);
      if (frame % 7 == 0 && game.world.count) remove_enemy(game.world.enemies[0]);
      if (frame % 20 == 0)
        assert_ok(alb_mods_restore(game.mods, alb_mods_save(game.mods, NULL), &the.error));
      const alb_mod_info *mod = alb_mod_at(game.mods, (size_t)frame % 2);
      if (mod->state != ALB_MOD_RUNNING || frame % 11 == 0)
        assert_ok(alb_mods_reload(game.mods, mod->name, &the.error));
      game.log[0] = '\0';
    }
  }
  assert_true(game.next_id > 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(no_mistake_of_a_mods_breaks_the_game),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
