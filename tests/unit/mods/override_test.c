/* Lua functions that the game calls: overrides, assignments and callbacks. */
/* Fixtures: mods/dungeon */
#include <pthread.h>

#include "mods_support.h"

static Enemy *first(void) { return game.world.enemies[0]; }
static int think(int input) { return enemy_step(first(), input); }
static void disable(const char *name) { assert_ok(alb_mods_disable(game.mods, name, "", NULL)); }

static int value_of(const bool *gone) {
  int value = 0;
  for (int i = 0; i < 3; i++) value = gone[i] ? value : 10 * value + i + 1;
  return value;
}

TEST(layers_wrap_and_are_undone_in_any_order) {
  static const char *const orders[] = {"abc", "acb", "bac", "bca", "cab", "cba"};
  write_mod("a", "mod.override(e, 'think', function(f, ...) return f(...) * 10 + 1 end)");
  write_mod("b", "local f = e.think e.think = function(...) return f(...) * 10 + 2 end");
  write_mod("c", "mod.override(e, 'think', function(f, ...) return f(...) * 10 + 3 end)");
  for (size_t i = 0; i < COUNT(orders); i++) {
    bool gone[3] = {0};
    load_mods();
    assert_int_equal(think(0), 123);
    for (const char *name = orders[i]; *name; name++) {
      disable((char[]){*name, '\0'});
      alb_mods_tick(game.mods, 1);
      gone[*name - 'a'] = true;
      assert_int_equal(think(0), value_of(gone));
    }
    assert_true(first()->think == enemy_wander);
  }
}

TEST(reloads_and_restarts_keep_the_order_of_layers) {
  static const char *const names[] = {"a", "b", "c"};
  for (size_t i = 0; i < COUNT(names); i++)
    write_mod(names[i], "mod.override(e, 'think', function(f, ...)\n"
                        "  return f(...) * 10 + mod.name:byte() - 96 end)");
  load_mods();
  bool gone[3] = {0};
  for (uint32_t step = 0, random = 1; step < 200; step++) {
    random = random * 1664525 + 1013904223;
    size_t which = (random >> 16) % 3;
    gone[which] = random >> 30 == 0;
    if (gone[which])
      disable(names[which]);
    else
      assert_ok(alb_mods_reload(game.mods, names[which], NULL));
    assert_int_equal(think(0), value_of(gone));
  }
}

TEST(a_reloaded_mod_stays_above_what_it_may_call) {
  write_mod("a", "local f = e.think\n"
                 "mod.override(e, 'think', function(_, ...) return f(...) * 10 + 1 end)");
  write_mod("b", "mod.override(e, 'think', function(f, ...) return f(...) * 10 + 2 end)");
  load_mods();
  assert_ok(alb_mods_reload(game.mods, "a", NULL));
  assert_int_equal(think(0), 21);
}

TEST(a_mod_takes_back_only_its_own) {
  Enemy crowd = {0};
  game.world.crowd = &crowd;
  game.world.crowd_size = 1;
  assert_runs("fails('nil only takes back', function() e.think = nil end)\n"
              "fails('expected function', function() e.think = 1 end)\n"
              "local handle = mod.override(e, 'think', function() return 1 end)\n"
              "local function two() return 2 end\n"
              "e.think = two\n"
              "assert(e.think == two and e:step(0) == 2)\n"
              "e.think = game.enemy_flee\n"
              "assert(e:step(3) == -3)\n"
              "e.think = nil\n"
              "assert(e:step(0) == 1 and e:think(0) == 1)\n"
              "handle:cancel()\n"
              "assert(e.think == game.enemy_wander)\n"
              "e.on_death = nil\n"
              "fails('no function pointer field', mod.override, e, 'hp', print)\n"
              "fails(\"did you mean 'think'\", mod.override, e, 'thnik', print)\n"
              "fails('would point into the mod', mod.override, e, 'greet', print)\n"
              "fails('can move', mod.override, world.crowd[1], 'think', print)");
}

TEST(a_failing_layer_gives_the_earlier_result_once) {
  static const char *const bugs[] = {
      "e.think = function() error 'x' end", "e.think = function() return 'x' end",
      "e.think = function() while true do end end",
      "e.think = function(self, n) return self:step(n) end",
      "mod.override(e, 'think', function(earlier, ...) earlier(...) error 'x' end)"};
  game.options.instruction_limit = 1000000;
  for (size_t i = 0; i < COUNT(bugs); i++) {
    write_mod("a", bugs[i]);
    write_mod("b", "mod.override(e, 'think', function(f, ...) return f(...) + 100 end)");
    load_mods();
    first()->thoughts = 0;
    int result = think(7);
    assert_int_equal(result % 100, 7);
    assert_logged("disabled");
    assert_int_equal(mod_info("b")->state, ALB_MOD_RUNNING);
    if (i == 3) continue; /* each level answers */
    assert_int_equal(result, 107);
    assert_int_equal(first()->thoughts, 1);
  }
}

TEST(outputs_structs_and_user_data_pass_through) {
  assert_runs(
      "mod.override(e, 'aim', function(earlier, self)\n"
      "  local at, spread = earlier(self)\n"
      "  assert(self.hp > 0)\n"
      "  return at + { 1, 2 }, spread * 4\n"
      "end)\n"
      "mod.override(e, 'signal', function(earlier, code) return earlier(code) * 2 end)\n"
      "mod.override(e, 'on_death', function(earlier, self) earlier(self) print 'dead' end)\n"
      "local kept\n"
      "mod.override(e, 'on_hit', function(earlier, self, hit)\n"
      "  earlier(self, hit)\n"
      "  earlier(self, game.Hit(hit.damage))\n"
      "  kept = hit\n"
      "end)\n"
      "mod.on('look', function() print(albedo.valid(kept)) end)");
  Enemy *enemy = first();
  float spread = 0;
  assert_true(enemy->aim(enemy, &spread).y == 2 && spread == 2);
  assert_int_equal(enemy->signal(3, enemy->user), 8);
  enemy->on_death(enemy);
  enemy->on_hit(enemy, &(Hit){50});
  emit("look");
  assert_log("a: dead|a: false|");
  assert_true(enemy->aim(enemy, &spread).y == 0 && spread == 0.5F);
  assert_logged("assertion failed");
  assert_null(enemy->on_death);
}

TEST(a_pointer_result_is_never_a_null_of_the_mods_making) {
  assert_runs(
      "mod.override(e, 'pick', function(f, self) return self.hp > 0 and f(self) or nil end)");
  Enemy *enemy = first();
  assert_null(enemy->pick(enemy));
  enemy->leader = add_enemy();
  assert_ptr_equal(enemy->pick(enemy), enemy->leader);
  enemy->hp = 0;
  assert_ptr_equal(enemy->pick(enemy), enemy->leader);
  assert_logged("the override's result: expected Enemy, got nil");
}

TEST(a_copied_pointer_outlives_its_mod_and_the_host) {
  assert_runs("e.think = function() return 5 end");
  Enemy *clone = add_enemy();
  clone->think = first()->think;
  assert_int_equal(enemy_step(clone, 1), 5);
  disable("a");
  assert_int_equal(enemy_step(clone, 1), 1);
  make_host();
  assert_int_equal(enemy_step(clone, 2), 2);
}

TEST(a_copy_in_use_never_runs_another_objects_override) {
  assert_runs("mod.on('x', function(it) it.think = function() return 5 end end)");
  Enemy *clone = add_enemy();
  emit_enemy("x", first());
  clone->think = first()->think;
  remove_enemy(first());
  for (int frame = 0; frame < 10; frame++) {
    alb_mods_tick(game.mods, 1);
    for (int i = 0; i < 600; i++) {
      Enemy *passing = add_enemy();
      emit_enemy("x", passing);
      assert_true(passing->think != clone->think);
      remove_enemy(passing);
    }
    assert_int_equal(enemy_step(clone, 1), 1);
  }
}

TEST(what_the_game_writes_itself_stands) {
  assert_runs("mod.on('x', function() mod.override(e, 'think', function(f, ...) "
              "return f(...) * 2 end) end)");
  emit("x");
  int (*saved)(Enemy *, int) = first()->think;
  first()->think = enemy_flee;
  first()->think = saved;
  assert_int_equal(think(1), 2);
  first()->think = enemy_flee;
  emit("x");
  assert_int_equal(think(1), -2);
  first()->think = enemy_wander;
  disable("a");
  assert_true(first()->think == enemy_wander);
}

TEST(an_object_may_end_inside_its_override) {
  write_mod("a", "e.think = function() print 'below' return 1 end");
  write_mod("b", "e.think = function(self)\n"
                 "  fails('is using', self.remove, self)\n"
                 "  self:vanish()\n"
                 "  collectgarbage()\n"
                 "  return self.hp\n"
                 "end");
  load_mods();
  assert_int_equal(think(3), 0);
  assert_log("b disabled: b/init.lua:5: attempt to use a destroyed Enemy|");
}

TEST(a_callback_that_the_game_keeps_is_contained) {
  game.options.time_limit = 0.05;
  assert_runs("fails('inside', game.world_each, world, function() error 'inside' end)\n"
              "game.world_listen(function(n) while n == 0 do end return n + 1 end)");
  assert_int_equal(game.listener(1), 2);
  assert_int_equal(game.listener(0), 0);
  assert_logged("a disabled: a/init.lua:2:");
  assert_int_equal(game.listener(1), 0);
  alb_mods_tick(game.mods, 1);
  assert_int_equal(game.listener(1), 0);
}

static void *think_elsewhere(void *result) {
  *(int *)result = think(1);
  return NULL;
}

TEST(another_thread_gets_the_games_function) {
  assert_runs("e.think = function() return 5 end");
  pthread_t thread;
  int result = 0;
  assert_int_equal(pthread_create(&thread, NULL, think_elsewhere, &result), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  assert_int_equal(result, 1);
  assert_int_equal(think(1), 5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(layers_wrap_and_are_undone_in_any_order),
      game_test(reloads_and_restarts_keep_the_order_of_layers),
      game_test(a_reloaded_mod_stays_above_what_it_may_call),
      game_test(a_mod_takes_back_only_its_own),
      game_test(a_failing_layer_gives_the_earlier_result_once),
      game_test(outputs_structs_and_user_data_pass_through),
      game_test(a_pointer_result_is_never_a_null_of_the_mods_making),
      game_test(a_copied_pointer_outlives_its_mod_and_the_host),
      game_test(a_copy_in_use_never_runs_another_objects_override),
      game_test(what_the_game_writes_itself_stands),
      game_test(an_object_may_end_inside_its_override),
      game_test(a_callback_that_the_game_keeps_is_contained),
      game_test(another_thread_gets_the_games_function),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
