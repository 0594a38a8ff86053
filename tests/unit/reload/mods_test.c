/* Mods that go on running while the game's code is replaced and its objects move. */
/* Fixtures: reload/versions */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "reload_support.h"

#include <albedo/mods.h>
#include <sys/stat.h>

static alb_mods *mods;
static char heard[1024], mod_folder[100], mod_file[120];

static void hear(void *context, const char *mod, const char *text) {
  (void)context;
  (void)mod;
  (void)snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s|", text);
}

static void report(void *context, const alb_mod_info *mod) { hear(context, "", mod->reason); }

static void start_mod(const char *code) {
  *heard = '\0';
  (void)snprintf(mod_folder, sizeof mod_folder, "%s/a", folder);
  (void)snprintf(mod_file, sizeof mod_file, "%s/init.lua", mod_folder);
  assert_int_equal(mkdir(mod_folder, 0700), 0);
  write_file(mod_file, code, strlen(code));
  alb_mods_options options = {.print = hear, .report = report, .time_limit = 20};
  mods = alb_mods_create(the.registry, &options, &the.error);
  assert_ok(alb_mods_expose(mods, "Ship Vec ship game.game_version -Ship.kind", &the.error));
  assert_ok(alb_mods_declare_event(mods, "look", "Ship seen", NULL, &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
}

static void end_mod(void) {
  alb_mods_destroy(mods);
  assert_int_equal(unlink(mod_file), 0);
  assert_int_equal(rmdir(mod_folder), 0);
}

static int think(void) { return (*(int (**)(void *))field_of("ship", "think"))(root("ship")); }

TEST(overrides_data_and_exposure_follow) {
  make("ship", "Ship");
  run(L, "ship:equip() ship.score = 3");
  start_mod(
      "local m, ship = require 'game', mod.root 'ship'\n"
      "mod.state.ship, mod.data(ship).bonus = ship, mod.data(ship).bonus or 1000\n"
      "local before = ship.think\n"
      "ship.think = function(self) return before(self) + 10 end\n"
      "mod.override(ship, 'think', function(f, self) return f(self) + mod.data(self).bonus end)\n"
      "mod.on('look', function(seen)\n"
      "  mod.data(seen).bonus = 2000\n"
      "  print(seen == ship, m.game_version(), ship.shield, (pcall(function() return ship.kind "
      "end)))\n"
      "end)");
  assert_int_equal(think(), 1113);
  assert_non_null(alb_mods_save(mods, &the.error));
  const void *before = root("ship");
  reload_to("TWO");
  assert_ptr_not_equal(root("ship"), before);
  assert_int_equal(think(), 1213);
  assert_ok(alb_mods_emit(mods, "look", &(alb_event_arg){"Ship", root("ship"), 0}, 1, &the.error));
  assert_string_equal(heard, "true\t2\t50\tfalse|");
  assert_ok(alb_mods_disable(mods, "a", "", &the.error));
  assert_int_equal(think(), 203);
  run(L, "ship.slots[4] = 0"); /* or it would not fit */
  reload_to("ONE");
  assert_ok(alb_mods_reload(mods, "a", &the.error));
  assert_int_equal(think(), 2113);
  end_mod();
  assert_int_equal(think(), 103);
}

TEST(an_override_that_is_gone_holds_no_reload_up) {
  make("ship", "Ship");
  run(L, "ship:equip()");
  start_mod("mod.override(mod.root 'ship', 'price', print):cancel()");
  run(L, "ship.price = nil");
  reload_to("ONE-BARE");
  assert_string_equal(heard, "");
  end_mod();
}

/* The version that was there when the host began is freed by the later reloads. */
TEST(a_host_outlives_the_version_that_it_began_with) {
  make("ship", "Ship");
  run(L, "ship.score = 3");
  reload_to("ONE-TUNED");
  start_mod("local m = require 'game'\n"
            "mod.patch(mod.root 'ship', 'score', function(score) return 2 * score end)\n"
            "mod.on('look', function(seen) print(seen.score, m.game_version() > 0) end)");
  for (int i = 0; i < 6; i++) reload_to(i % 2 ? "ONE-TUNED" : "ONE");
  assert_ok(alb_mods_reload(mods, "a", &the.error));
  *heard = '\0';
  assert_ok(alb_mods_emit(mods, "look", &(alb_event_arg){"Ship", root("ship"), 0}, 1, &the.error));
  assert_string_equal(heard, "6\ttrue|");
  end_mod();
  assert_lua(L, "ship.score == 3");
}

static int open_counted_game(void **state) {
  (void)state;
  open_game_with(ledger_allocate, NULL);
  return 0;
}

/* Each reload is followed by a use of what was kept. */
TEST(reloads_keep_no_old_tables) {
  make("ship", "Ship");
  run(L, "ship:equip() ship.score = 3 ship:add_item(1) slots, items = ship.slots, ship.items");
  start_mod("mod.override(mod.root 'ship', 'think', function(f, self) return f(self) + 1000 end)");
  reload_to("TWO");
  const alb_type *drone = type_named("Drone");
  run(L, "ship.slots[4] = 0"); /* or it would not fit */
  size_t settled = 0;
  for (int i = 0; i < 24; i++) {
    if (i == 8) settled = the.memory.bytes;
    reload_to(i % 2 ? "ONE" : "ONE-TUNED");
    assert_true(think() > 1100);
    assert_lua(
        L,
        "m.game_version() > 0 and slots[1] == 0 and items[1].weight == 1 and m.Vec{x = 1}.x == 1");
  }
  assert_in_range(the.memory.bytes, 0, settled + 4096);
  assert_ptr_equal(type_named("Probe"), drone);
  end_mod();
}

TEST(with_no_listener_only_the_present_version_is_kept) {
  close_state(&L);
  close_state(&other);
  const alb_type *ship = type_named("Ship");
  size_t at_first = the.memory.bytes;
  for (int i = 0; i < 4; i++) reload_to(i % 2 ? "ONE" : "ONE-TUNED");
  assert_in_range(the.memory.bytes, 0, at_first + at_first / 8);
  assert_ptr_equal(type_named("Ship"), ship);
  assert_non_null(alb_find_field(ship, "score"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(reloads_keep_no_old_tables, open_counted_game, close_game),
      cmocka_unit_test_setup_teardown(with_no_listener_only_the_present_version_is_kept,
                                      open_counted_game, close_game),
      game_test(overrides_data_and_exposure_follow),
      game_test(an_override_that_is_gone_holds_no_reload_up),
      game_test(a_host_outlives_the_version_that_it_began_with),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
