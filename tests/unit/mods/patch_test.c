/* mod.patch, and the option for development. */
/* Fixtures: mods/dungeon */
#include <albedo/serial.h>

#include "mods_support.h"

#define HP (game.world.enemies[0]->hp)

static const char doubler[] = "print(e.hp) mod.patch(e, 'hp', function(hp) return 2 * hp end)";

static void reload(const char *name) { assert_ok(alb_mods_reload(game.mods, name, &the.error)); }
static void disable(const char *name) { assert_ok(alb_mods_disable(game.mods, name, "", NULL)); }

TEST(patches_stack_in_order_and_never_compound) {
  HP = 10;
  write_mod("a", "print(e.hp) mod.patch(e, 'hp', function(hp) return hp + 1 end)");
  write_mod("b", doubler);
  load_mods();
  assert_log("a: 10|b: 11|");
  reload("a");
  reload("b");
  assert_log("a: 10|a running|b: 11|b running|");
  assert_ok(alb_mods_restore(game.mods, NULL, &the.error));
  assert_int_equal(HP, 22);
  disable("a");
  assert_int_equal(HP, 20);
  reload("a");
  assert_int_equal(HP, 22);
  write_mod("a", "mod.patch(e, 'hp', 3) error 'broken'");
  poll_mods();
  assert_int_equal(HP, 22);
  write_file("a/mod.conf", "depends = b");
  write_mod("a", "mod.patch(e, 'hp', function(hp) return hp + 1 end)");
  poll_mods();
  assert_int_equal(HP, 21);
  make_host();
  assert_int_equal(HP, 10);
}

TEST(a_write_of_the_games_stands) {
  HP = 20;
  write_mod("a", doubler);
  load_mods();
  HP = 35;
  disable("a");
  assert_int_equal(HP, 35);
}

TEST(a_save_holds_the_value_beneath) {
  Vec2 *pos = &game.world.enemies[0]->pos, copy = {0};
  const alb_type *type = type_named("Vec2");
  alb_bytes saved;
  pos->x = 20;
  assert_runs("mod.patch(e.pos, 'x', function(x) return 2 * x end)");
  assert_ok(alb_encode(the.registry, type, pos, NULL, &saved, &the.error));
  assert_ok(alb_decode(the.registry, saved.data, saved.size, type, &copy, NULL, &the.error));
  assert_true(copy.x == 20 && pos->x == 40);
  assert_ok(alb_decode(the.registry, saved.data, saved.size, type, pos, NULL, &the.error));
  assert_ok(alb_mods_restore(game.mods, NULL, &the.error));
  assert_true(pos->x == 40);
  alb_bytes_free(the.registry, &saved);
  static const char same_as_patched[] = "{\"x\": 40}";
  assert_ok(alb_decode(the.registry, same_as_patched, 9, type, pos, NULL, &the.error));
  assert_ok(alb_mods_restore(game.mods, NULL, &the.error));
  assert_true(pos->x == 80);
}

TEST(a_patch_ends_with_its_handle_its_object_or_its_failure) {
  assert_runs("local p = mod.patch(e, 'mood', 'MOOD_ANGRY') assert(e.mood == 1)\n"
              "p:cancel() p:cancel() assert(e.mood == 0)\n"
              "mod.patch(e, 'hp', 5) mod.patch(world, 'gravity', 2.5)");
  remove_enemy(game.world.enemies[0]);
  disable("a");
  assert_true(game.world.gravity == 0);
  add_enemy();
  write_mod("a", "mod.patch(e, 'hp', 5)");
  write_mod("b", doubler);
  load_mods();
  disable("a");
  assert_logged("b disabled: b/init.lua:1: Enemy.hp: 200 is out of range");
  assert_int_equal(HP, MAX_HP);
}

TEST(what_cannot_be_patched_is_refused) {
  assert_runs(
      "fails('out of range', mod.patch, e, 'hp', 101)\n"
      "fails('read-only', mod.patch, e, 'id', 1)\n"
      "fails('read-only', mod.patch, e, 'steps', 1)\n"
      "fails('not exposed', mod.patch, e, 'secret', 1)\n"
      "fails('patch each of its fields', mod.patch, e, 'pos', { 1, 2 })\n"
      "fails('only a number', mod.patch, e, 'target', e)\n"
      "fails('is no field', mod.patch, e, 'armor', 1)\n"
      "fails('union', mod.patch, e, 'stance', 1)\n"
      "fails('a value of the mod', mod.patch, game.Vec2(), 'x', 1)\n"
      "mod.patch(e, 'hp', function() fails('function', mod.patch, e, 'hp', 1) return 2 end)");
  assert_int_equal(HP, 2);
}

TEST(the_sample_debugger_stops_at_a_breakpoint) {
  char source[4096] = "";
  FILE *file = fopen("samples/arena/debugger.lua", "rb");
  assert_true(file && fread(source, 1, sizeof source - 1, file) && !fclose(file));
  write_file("a/debugger.lua", source);
  write_mod("a", "require('debugger').break_at('init.lua', 4)\n"
                 "mod.on('go', function()\n"
                 "  local damage = 7 for _ = 1, 1e5 do end\n"
                 "  e.hp = damage\n"
                 "end)");
  write_file("typed", "print(here.damage, here.e.hp)\ncont\n");
  assert_non_null(freopen(path_of("typed"), "r", stdin));
  load_mods();
  assert_logged("global 'debug'");
  game.options.develop = 1;
  game.options.instruction_limit = 1000;
  game.options.time_limit = 1e-6;
  load_mods();
  emit("go");
  (void)fputs("\n", stderr); /* ends the line of the prompt */
  assert_contains(game.log, "a: stopped at init.lua:4|");
  assert_logged("a: 7\t100|");
  assert_int_equal(HP, 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(patches_stack_in_order_and_never_compound),
      game_test(a_write_of_the_games_stands),
      game_test(a_save_holds_the_value_beneath),
      game_test(a_patch_ends_with_its_handle_its_object_or_its_failure),
      game_test(what_cannot_be_patched_is_refused),
      game_test(the_sample_debugger_stops_at_a_breakpoint),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
