/* Hot reload, and the memory that it takes. */
/* Fixtures: mods/dungeon */
#include "mods_support.h"

TEST(a_changed_mod_keeps_its_state_and_data) {
  assert_runs(
      "mod.state = { count = 1, enemy = e, home = game.Vec2(1, 2), loot = e.loot, f = print }\n"
      "mod.state.again, mod.data(e).shared = mod.state, mod.state\n"
      "mod.on('tick', function() print 'old' end)\n"
      "mod.after(1, print)\n"
      "e.think = function() return 1 end");
  write_mod("a", "local state = mod.state\n"
                 "assert(state.again == state and mod.data(e).shared == state and state.f == nil)\n"
                 "print(state.count, state.enemy == e, state.home)\n"
                 "mod.override(e, 'think', function(f, ...) return f(...) + 10 end)");
  poll_mods();
  alb_mods_tick(game.mods, 1);
  assert_log("a: 1\ttrue\tVec2{x = 1, y = 2}|a running|");
  assert_int_equal(enemy_step(game.world.enemies[0], 5), 15);
}

TEST(any_file_that_it_read_or_missed_counts_but_only_by_its_contents) {
  write_file("a/lib.lua", "return 1");
  write_mod("a", "print(require 'lib', pcall(require, 'extra') and 'extra', mod.version)");
  load_mods();
  assert_log("a: 1\tfalse\t|");
  write_file("a/lib.lua", "return 1");
  write_file("a/unused.lua", "");
  poll_mods();
  assert_log("");
  write_file("a/lib.lua", "return 2");
  poll_mods();
  write_file("a/extra.lua", "");
  poll_mods();
  write_file("a/mod.conf", "version = 3");
  poll_mods();
  assert_log("a: 2\tfalse\t|a running|a: 2\textra\t|a running|a: 2\textra\t3|a running|");
  assert_ok(alb_mods_reload(game.mods, "a", &the.error));
  assert_log("a: 2\textra\t3|a running|");
  assert_fails(alb_mods_reload(game.mods, "b", &the.error), ALB_ERROR_NOT_FOUND, "no mod named");
}

TEST(a_version_that_fails_leaves_the_old_one_and_no_trace) {
  Enemy *enemy = game.world.enemies[0];
  assert_runs("mod.state.n, mod.data(e).n, e.title = 1, 2, 'old'\n"
              "e.think = function() return 1 end\n"
              "mod.on('tick', function() print(mod.state.n, mod.data(e).n) end)");
  write_mod("a", "mod.state.n, mod.data(e).n, e.title = 0, 0, 'new'\n"
                 "e.think, e.on_death = function() return 2 end, print\n"
                 "mod.on('tick', print) mod.after(0, print) mod.every(1, print)\n"
                 "mod.start(function() mod.wait() print() end)\n"
                 "error('broken', 0)");
  poll_mods();
  poll_mods();
  alb_mods_tick(game.mods, 1);
  assert_log("a outdated: a/init.lua:5: broken|a: 1\t2|");
  assert_int_equal(enemy_step(enemy, 0), 1);
  assert_null(enemy->on_death);
  assert_string_equal(enemy->title, "old");
  remove_tree("a/init.lua");
  poll_mods();
  write_file("a/mod.conf", "depends = b");
  poll_mods();
  write_file("a/mod.conf", "?");
  poll_mods();
  alb_mods_tick(game.mods, 1);
  assert_log("a outdated: it has no init.lua|a outdated: it depends on 'b', which is missing|"
             "a outdated: a/mod.conf:1: expected 'key = value', got '?'|a: 1\t2|");
  remove_tree("a/mod.conf");
  write_mod("a", "print(mod.state.n) e.title = 'newer'");
  poll_mods();
  assert_log("a: 1|a running|");
  assert_string_equal(enemy->title, "newer");
  make_host();
  assert_string_equal(enemy->title, "grunt");
}

TEST(a_new_version_does_not_see_the_old_ones_overrides) {
  assert_runs("assert(e.think == game.enemy_wander and not e.on_death and e:step(1) == 1)\n"
              "e.on_death = nil e.think, e.on_death = game.enemy_flee, print");
  assert_ok(alb_mods_reload(game.mods, "a", &the.error));
  assert_log("a running|");
  assert_int_equal(enemy_step(game.world.enemies[0], 1), -1);
}

TEST(a_disabled_mod_comes_back_when_it_is_fixed) {
  Enemy *doomed = add_enemy();
  assert_runs("mod.on('tick', function()\n"
              "  mod.state.other, mod.data(e).n = world.enemies[2], 4\n"
              "  error 'bug'\n"
              "end)");
  alb_mods_tick(game.mods, 1);
  poll_mods();
  assert_log("a disabled: a/init.lua:3: bug|");
  remove_enemy(doomed);
  add_enemy();
  write_mod("a", "print(mod.state.other, mod.data(e).n)");
  poll_mods();
  assert_log("a: nil\t4|a running|");
  assert_string_equal(mod_info("a")->traceback, "");
}

TEST(a_state_that_filled_the_memory_is_not_kept) {
  game.options.memory_limit = 1 << 20;
  assert_runs("mod.state.n = 1\n"
              "mod.on('tick', function() for i = 1, 1e9 do mod.state[i] = {} end end)");
  assert_non_null(alb_mods_save(game.mods, &the.error));
  alb_mods_tick(game.mods, 1);
  assert_logged("memory");
  write_mod("a", "print(mod.state.n, #mod.state)");
  poll_mods();
  assert_log("a: 1\t0|a running|");
}

TEST(mods_and_their_dependents_come_and_go) {
  write_file("a/mod.conf", "depends = z");
  write_mod("a", "mod.on('x', print)");
  write_mod("b", "mod.on('x', print)");
  load_mods();
  assert_logged("missing");
  write_mod("z", "mod.state.n = (mod.state.n or 0) + 1 mod.on('x', print) print(mod.state.n)");
  poll_mods();
  emit("x");
  assert_log("z: 1|z running|a running|b: |z: |a: |");
  remove_tree("z");
  poll_mods();
  emit("x");
  assert_log("z disabled: its folder is gone|a: |b: |");
  write_mod("z", "print(mod.state.n)");
  poll_mods();
  assert_log("z: 1|z running|");
}

static void write_busy_mod(const char *name, int version) {
  char code[1500];
  (void)snprintf(
      code, sizeof code, "local version = %d\n%s", version,
      "mod.state.frames = mod.state.frames or 0\n"
      "local function wrap(enemy)\n"
      "  mod.override(enemy, 'think', function(f, ...) return f(...) + 1 end)\n"
      "  enemy.on_death, enemy.title, enemy.loot = function() end, 'busy', game.Loot()\n"
      "  mod.data(enemy).at = game.Vec2(version % 7, 0)\n"
      "end\n"
      "game.world_each(world, wrap)\n"
      "game.world_listen(function(n) return n end)\n"
      "local owned = game.loot_new()\n"
      "mod.on('spawned', wrap)\n"
      "mod.on('tick', function() mod.state.frames = (mod.state.frames + 1) % 7 + owned.gold end)\n"
      "mod.on('a:beat', function(t) mod.state.last = t.enemy end)\n"
      "mod.every(0.5, function() mod.emit('a:beat', { enemy = e }) end)\n"
      "mod.start(function() while true do mod.wait(0.3) end end)\n"
      "mod.after(0.2, function() assert(version % 10 ~= 3) end)\n"
      "assert(version % 10 ~= 7)");
  write_mod(name, code);
}

/* The least in use, since that depends on where each collector is in its cycle. */
static size_t run_reloads(int from, int to) {
  size_t least = SIZE_MAX;
  for (int version = from; version < to; version++) {
    write_busy_mod(version % 2 ? "a" : "b", version);
    poll_mods();
    if (least > the.memory.bytes) least = the.memory.bytes;
    Enemy *enemy = add_enemy();
    emit_enemy("spawned", enemy);
    for (int frame = 0; frame < 100; frame++) {
      alb_mods_tick(game.mods, 1.0 / 60);
      assert_in_range(enemy_step(enemy, 0), 1, 2);
    }
    remove_enemy(enemy);
    assert_non_null(alb_mods_save(game.mods, &the.error));
    game.log[0] = '\0';
  }
  return least;
}

TEST(a_hundred_thousand_frames_and_a_thousand_reloads_leave_memory_flat) {
  write_busy_mod("a", 0);
  load_mods();
  run_reloads(0, 300); /* closures rest before they are used again */
  size_t early = run_reloads(300, 400);
  run_reloads(400, 900);
  size_t late = run_reloads(900, 1000);
  assert_in_range(late, early - 1024, early + 1024);
}

static bool play(void) {
  game.mods = alb_mods_create(the.registry, &game.options, &the.error);
  if (!game.mods || alb_mods_expose(game.mods, exposed_names, &the.error) ||
      alb_mods_load(game.mods, game.folder, &the.error))
    return false;
  alb_mods_tick(game.mods, 1);
  assert_in_range(enemy_step(game.world.enemies[0], 0), 0, 1);
  const char *text = alb_mods_save(game.mods, &the.error);
  return text && !alb_mods_restore(game.mods, text, &the.error) &&
         !alb_mods_poll(game.mods, &the.error);
}

static void play_failing(size_t from, size_t count) {
  the.memory.refusals = 0;
  the.memory.fail_from = the.memory.requests + from;
  the.memory.fail_to = the.memory.fail_from + count - 1;
  if (!play()) assert_int_equal(the.error.status, ALB_ERROR_MEMORY);
  alb_mods_destroy(game.mods);
  game.mods = NULL;
  the.memory.fail_to = 0;
  if (game.log[0]) assert_logged("memory");
  const Enemy *enemy = game.world.enemies[0];
  assert_true(enemy->think == enemy_wander && !enemy->loot && !game.loot_alive);
  assert_string_equal(enemy->title, "grunt");
}

/* Lua collects and tries again, so each failure lasts for two requests; or for good. */
TEST(each_allocation_may_fail) {
  write_file("a/mod.conf", "version = 1");
  write_busy_mod("a", 0);
  game.options.time_limit = -1;
  the.memory.refusals = 1;
  for (size_t from = 1; the.memory.refusals; from++) play_failing(from, from % 5 ? 2 : 1000000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_changed_mod_keeps_its_state_and_data),
      game_test(any_file_that_it_read_or_missed_counts_but_only_by_its_contents),
      game_test(a_version_that_fails_leaves_the_old_one_and_no_trace),
      game_test(a_new_version_does_not_see_the_old_ones_overrides),
      game_test(a_disabled_mod_comes_back_when_it_is_fixed),
      game_test(a_state_that_filled_the_memory_is_not_kept),
      game_test(mods_and_their_dependents_come_and_go),
      game_test(a_hundred_thousand_frames_and_a_thousand_reloads_leave_memory_flat),
      game_test(each_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
