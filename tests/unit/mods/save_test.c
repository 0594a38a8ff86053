/* The mods' state in a saved game. */
/* Fixtures: mods/dungeon */
#include <stdlib.h>

#include "mods_support.h"

static char saved[1 << 16];

static const char *save(void) {
  const char *text = alb_mods_save(game.mods, &the.error);
  assert_non_null(text);
  return text;
}

static void keep(void) { assert_true(snprintf(saved, sizeof saved, "%s", save()) < 1 << 16); }
static void restore(const char *text) { assert_ok(alb_mods_restore(game.mods, text, &the.error)); }

/* The same enemies, elsewhere. */
static void load_world(int count) {
  while (game.world.count) remove_enemy(game.world.enemies[0]);
  for (game.next_id = 0; count--;) add_enemy();
}

static void run_frames(int count) {
  while (count--) alb_mods_tick(game.mods, 0.1);
}

TEST(a_resumed_game_matches_an_unbroken_one) {
  static char log[sizeof game.log], end[sizeof saved];
  assert_runs("local luck = math.random(1000)\n"
              "mod.state.total = mod.state.total or 0\n"
              "mod.every(0.7, function()\n"
              "  local data = mod.data(world.enemies[math.random(#world.enemies)])\n"
              "  data.n, mod.state.total = (data.n or 0) + 1, mod.state.total + math.random()\n"
              "  print(luck, mod.time(), data.n, mod.state.total)\n"
              "end)");
  add_enemy();
  run_frames(33);
  keep();
  game.log[0] = '\0';
  run_frames(50);
  memcpy(log, game.log, sizeof log);
  (void)snprintf(end, sizeof end, "%s", save());
  for (int before_load = 0; before_load < 2; before_load++) {
    game.log[0] = '\0';
    load_world(2);
    if (before_load) make_host();
    restore(saved);
    if (before_load) assert_ok(alb_mods_expose(game.mods, exposed_names, &the.error));
    assert_ok(alb_mods_load(game.mods, game.folder, &the.error));
    assert_string_equal(save(), saved);
    run_frames(50);
    assert_log(log);
    assert_string_equal(save(), end);
  }
}

TEST(equal_states_give_equal_text) {
  add_enemy();
  assert_runs("for i = 1, 50 do mod.state['k' .. i], mod.state[i / 2] = { i }, -i end "
              "for i = 1, 2 do mod.data(world.enemies[i]).n = i end mod.data(world).lost = 1");
  keep();
  load_world(2);
  assert_runs("for i = 50, 1, -1 do mod.state[i / 2], mod.state['k' .. i] = -i, { i } end "
              "for i = 2, 1, -1 do mod.data(world.enemies[i]).n = i end mod.state.f = print");
  assert_string_equal(save(), saved);
}

TEST(long_chains_need_no_recursion) {
  write_mod("a", "local length, link = 0, mod.state\n"
                 "while link.next do length, link = length + 1, link.next end\n"
                 "for _ = 1, 20000 do link.next = {} link = link.next end\n"
                 "print(length)");
  load_mods();
  restore(save());
  assert_log("a: 0|a: 20000|");
  restore(NULL);
  assert_log("a: 0|");
}

TEST(absent_and_disabled_mods_lose_nothing) {
  write_mod("a", "mod.data(e).n = 1 mod.on('x', function() error 'bug' end)");
  write_mod("b", "mod.state.enemy = e");
  load_mods();
  emit("x");
  keep();
  restore(saved);
  assert_int_equal(mod_info("a")->state, ALB_MOD_DISABLED);
  remove_tree("a");
  remove_tree("b");
  load_world(1);
  load_mods();
  restore(saved);
  assert_string_equal(save(), saved);
  game.log[0] = '\0';
  write_mod("a", "print(mod.data(e).n)");
  write_mod("b", "print(mod.state.enemy == e)");
  poll_mods();
  assert_log("a: 1|a running|b: true|b running|");
}

TEST(without_ids_objects_are_left_out) {
  game.options.object_id = NULL;
  game.options.find_object = NULL;
  write_mod("a", "print(mod.state.enemy, mod.data(e).n) mod.state.enemy, mod.data(e).n = e, 1");
  load_mods();
  restore(save());
  assert_log("a: nil\tnil|a: nil\tnil|");
}

TEST(a_state_that_is_too_large_disables_only_its_mod) {
  game.options.memory_limit = 1 << 20;
  write_mod("a", "local s = ('x'):rep(1e5) for i = 1, 1000 do mod.state[i] = s end");
  write_mod("b", "mod.state.n = 5");
  load_mods();
  assert_contains(save(), "'n i5");
  assert_logged("a disabled: it cannot be saved: its state is over the limit of 1048576 bytes");
}

TEST(saving_does_not_use_up_a_mods_memory) {
  game.options.memory_limit = 1 << 19;
  assert_runs("for i = 1, 1 << 14 do mod.state[i] = true end\n"
              "mod.on('tick', function() mod.state.last = {} end)");
  for (int i = 0; i < 3; i++) {
    save();
    run_frames(3);
  }
  assert_ok(alb_mods_reload(game.mods, "a", &the.error));
  assert_log("a running|");
}

static void read_fixture(void) {
  FILE *file = fopen("tests/fixtures/mods/dungeon/state-1.txt", "rb");
  assert_non_null(file);
  saved[fread(saved, 1, sizeof saved - 1, file)] = '\0';
  assert_int_equal(fclose(file), 0);
}

/* Never change that file: games that players have saved look like it. */
TEST(format_1_always_opens) {
  read_fixture();
  load_world(2);
  write_mod(
      "keeper",
      "mod.on('check', function()\n"
      "  local s = mod.state\n"
      "  assert(mod.time() == 12.5 and s.self == s and s[true] == false and s[0.5] == -1 / 0)\n"
      "  assert(math.type(s.count) == 'integer' and s.count == math.mininteger and s.nan ~= "
      "s.nan)\n"
      "  assert(s['a b'] == '\\0%\"\\n\\u{e9}' and s.list[1] == '' and s.list[2] == s.shared)\n"
      "  assert(albedo.equal(s.home, game.Vec2(1, -2)) and s.path[1].x == 1)\n"
      "  assert(s.changed.z == 3 and s.unknown.x == 1 and type(s.changed) == 'table')\n"
      "  assert(s.enemy == world.enemies[2] and s.gone == nil and s.lost == nil)\n"
      "  fails('read-only', function() s.fixed.hp = 1 end)\n"
      "  assert(mod.data(e).kills == 3)\n"
      "  print(math.random(0))\n"
      "end)");
  load_mods();
  restore(saved);
  emit("check");
  assert_log("keeper: 11520|");
  assert_contains(save(),
                  "mod 'absent%20one random i5 i6 i7 i-8\nvalues *1 *2 ;\n{ 'n i1 }\n{ } .");
}

TEST(damaged_text_changes_nothing) {
  assert_runs("mod.state.n = 1");
  assert_fails(alb_mods_restore(game.mods, "albedo-mods i2 ...", &the.error), ALB_ERROR_VERSION,
               "format 2, and this build reads up to 1");
  assert_fails(alb_mods_restore(game.mods, "{}", &the.error), ALB_ERROR_DATA, "damaged at byte 0");
  read_fixture();
  for (size_t length = strlen(saved) - 2; length; length--) {
    saved[length] = '\0';
    assert_fails(alb_mods_restore(game.mods, saved, &the.error), ALB_ERROR_DATA, "at byte");
  }
  assert_contains(save(), "'n i1");
}

TEST(any_changed_byte_is_refused_or_harmless) {
  static const char marks[] = "{}*@#'if-;. 09%T";
  write_file("keeper/init.lua", "");
  load_mods();
  read_fixture();
  unsigned seed = 1, refused = 0;
  for (char *at = saved; *at; at++) {
    char was = *at;
    seed = seed * 1103515245U + 12345U;
    *at = marks[(seed >> 16) % (sizeof marks - 1)];
    refused += alb_mods_restore(game.mods, saved, NULL) != ALB_OK;
    restore(save());
    assert_ok(alb_mods_reload(game.mods, "keeper", &the.error));
    *at = was;
  }
  assert_in_range(refused, strlen(saved) / 2, strlen(saved) - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_resumed_game_matches_an_unbroken_one),
      game_test(equal_states_give_equal_text),
      game_test(long_chains_need_no_recursion),
      game_test(absent_and_disabled_mods_lose_nothing),
      game_test(without_ids_objects_are_left_out),
      game_test(a_state_that_is_too_large_disables_only_its_mod),
      game_test(saving_does_not_use_up_a_mods_memory),
      game_test(format_1_always_opens),
      game_test(damaged_text_changes_nothing),
      game_test(any_changed_byte_is_refused_or_harmless),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
