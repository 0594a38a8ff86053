/* Settings, warnings about manifests, the host's console, and each mod's time and memory. */
/* Fixtures: mods/dungeon */
#include <math.h>

#include "mods_support.h"

static const char declared[] = "version = 1\n"
                               "[setting speed]\ntype = number\nrange = .5, 4\ndefault = 1.50\n"
                               "description = \"How fast; in m/s\" # a comment\n"
                               "[Setting lives]\nDefault = +3\nTYPE = Integer\nrange = -1, 9\n"
                               "[setting loud]\ntype = boolean\ndefault = Yes\n"
                               "[setting mode]\ntype = choice\nchoices = easy, \"Hard\"\n"
                               "default = hard\n"
                               "[setting motto]\ntype = string\ndefault = \"a # \"\"b\"\"\"\n";

static void load_declared(void) {
  write_file("a/mod.conf", declared);
  write_mod("a", "local s = mod.settings print(s.speed, s.lives, s.loud, s.mode, s.motto)");
  load_mods();
  assert_log("a: 1.5\t3\ttrue\tHard\ta # \"b\"|");
}

static alb_status set(const char *name, const char *value) {
  return alb_mods_set_setting(game.mods, "a", name, value, &the.error);
}

static const char *eval(const char *line) {
  return alb_mods_eval(game.mods, "a", line, &the.error);
}

TEST(the_host_lists_settings) {
  load_declared();
  const alb_mod_setting *speed = alb_mod_setting_at(game.mods, "a", 0);
  assert_string_equal(speed->name, "speed");
  assert_string_equal(speed->description, "How fast; in m/s");
  assert_string_equal(speed->default_value, "1.5");
  assert_true(speed->type == ALB_SETTING_NUMBER && speed->min == 0.5 && speed->max == 4);
  const alb_mod_setting *mode = alb_mod_setting_at(game.mods, "a", 3);
  assert_string_equal(mode->choices[1], "Hard");
  assert_true(!mode->choices[2] && !*speed->choices && isinf(mode->max));
  assert_null(alb_mod_setting_at(game.mods, "a", 5));
  assert_null(alb_mod_setting_at(game.mods, "b", 0));
}

TEST(a_misspelt_setting_is_nil_and_is_logged_once) {
  write_file("a/mod.conf", declared);
  write_mod("a", "local s = mod.settings\n"
                 "for _ = 1, 2 do assert(s.sped == nil) end\n"
                 "assert(s.gravity == nil and s[1] == nil and s[nil] == nil)\n"
                 "s.loud = nil assert(s.loud == nil) mod.state.copy = s");
  load_mods();
  assert_log("a: a/init.lua:2: mod.settings has no 'sped' (did you mean 'speed'?)|");
  assert_int_equal(mod_info("a")->state, ALB_MOD_RUNNING);
}

TEST(a_new_value_reloads_the_mod) {
  load_declared();
  assert_ok(set("speed", "2"));
  assert_log("a: 2.0\t3\ttrue\tHard\ta # \"b\"|a running|");
  assert_ok(set("speed", " 2.0"));
  assert_fails(set("speed", "5"), ALB_ERROR_ARGUMENT, "a.speed: 5 is out of range (0.5 to 4)");
  assert_fails(set("speed", "1,5"), ALB_ERROR_ARGUMENT, "expected a number such as 1.5");
  assert_fails(set("lives", "1.5"), ALB_ERROR_ARGUMENT, "expected a whole number");
  assert_fails(set("loud", "maybe"), ALB_ERROR_ARGUMENT, "expected true or false");
  assert_fails(set("mode", "x"), ALB_ERROR_ARGUMENT, "expected one of easy, Hard, got 'x'");
  assert_fails(set("motto", "a\nb"), ALB_ERROR_ARGUMENT, "expected one line");
  assert_fails(set("sped", "1"), ALB_ERROR_NOT_FOUND, "did you mean 'speed'");
  assert_log("");
  assert_ok(set("speed", NULL));
  assert_logged("a: 1.5\t");
  assert_ok(alb_mods_disable(game.mods, "a", NULL, &the.error));
  assert_ok(set("lives", "-1"));
  assert_log("a disabled: the game disabled it|");
  assert_string_equal(alb_mod_setting_at(game.mods, "a", 1)->value, "-1");
}

TEST(stored_values_come_back_and_none_is_lost) {
  static const char stored[] =
      "[a]\nloud = false\nmotto = \" \"\"x\"\" #y\"\nold = 1\nspeed = 9\n\n"
      "[\"gone #2\"]\nsize = 2\n";
  load_declared();
  assert_ok(alb_mods_restore_settings(
      game.mods, "\xEF\xBB\xBF[\"gone #2\"]\r\nsize=2\r\n[a] # x\r\nspeed = 9 # far\rold = 1",
      NULL));
  assert_log("albedo: a: setting 'speed' has its default, since the stored value is wrong: "
             "9 is out of range (0.5 to 4)|");
  assert_ok(set("loud", "off"));
  assert_ok(set("motto", " \"x\" #y"));
  assert_fails(alb_mods_restore_settings(game.mods, "[a]\nloud", &the.error), ALB_ERROR_DATA,
               "line 2: expected 'key = value'");
  assert_fails(alb_mods_restore_settings(game.mods, "x = 1", &the.error), ALB_ERROR_DATA, "[mod]");
  assert_string_equal(alb_mods_save_settings(game.mods, &the.error), stored);
  make_host();
  assert_ok(alb_mods_expose(game.mods, exposed_names, &the.error));
  assert_ok(alb_mods_restore_settings(game.mods, stored, &the.error));
  game.log[0] = '\0';
  assert_ok(alb_mods_load(game.mods, game.folder, &the.error));
  assert_logged("(0.5 to 4)|a: 1.5\t3\tfalse\tHard\t \"x\" #y|");
  assert_ok(alb_mods_restore_settings(game.mods, NULL, &the.error));
  assert_log("a: 1.5\t3\ttrue\tHard\ta # \"b\"|a running|");
  assert_string_equal(mod_info("a")->warnings, "");
}

TEST(a_bad_declaration_names_its_line) {
  static const char *const cases[][2] = {
      {"[setting x]\ndefault = 1", ":1: setting 'x' has no type"},
      {"\n[setting x]\ntype = number\n[setting y]", ":2: setting 'x' has no default"},
      {"[setting x]\ntype = choice\ndefault = a", ":1: setting 'x' has no choices"},
      {"[setting x]\ntype = colour", ":2: expected boolean, integer"},
      {"[setting x]\ndefault = 9\ntype = number\nrange = 0, 1", ":2: 9 is out of range (0 to 1)"},
      {"[setting x]\ntype = number\nrange = 2, 1", ":3: expected the least first"},
      {"[setting x]\ntype = number\nrange = 0..1", ":3: expected a range such as '0, 10'"},
      {"[setting x]\ntype = string\nrange = 0, 1", ":3: only an integer or a number has a range"},
      {"[setting x]\ntype = number\ndefault = 1e999", ":3: expected a number"},
      {"[setting x]\ndepends = b", ":2: expected the mod's own keys before any section"},
      {"[setting 2x]", ":1: expected a setting's name"},
      {"[setting x]\ntype=string\ndefault=\n[setting x]\ntype=string\ndefault=",
       ":4: a setting is"}};
  write_mod("a", "");
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_file("a/mod.conf", cases[i][0]);
    load_mods();
    assert_logged(cases[i][1]);
    assert_int_equal(mod_info("a")->state, ALB_MOD_DISABLED);
  }
}

TEST(an_unknown_key_is_a_warning_once) {
  write_file("a/mod.conf", "homepage = x\ndepend = b\n[links]\nwiki = y");
  write_mod("a", "print 'runs'");
  load_mods();
  assert_log("albedo: a/mod.conf:1: unknown key 'homepage' is ignored|"
             "albedo: a/mod.conf:2: unknown key 'depend' is ignored (did you mean 'depends'?)|"
             "albedo: a/mod.conf:3: unknown section 'links' is ignored|a: runs|");
  assert_contains(mod_info("a")->warnings, "'homepage' is ignored\na/mod.conf:2");
  assert_ok(alb_mods_restore(game.mods, NULL, &the.error));
  assert_log("a: runs|");
}

TEST(a_line_runs_in_the_mod) {
  assert_runs("mod.state.list = { 1, 'b', { x = {{ 1 }} }, [9] = true }");
  assert_string_equal(eval("1 + 1, mod.name, nil"), "2\ta\tnil");
  assert_string_equal(eval("mod.root('world').enemies[1].hp = 7 n = 1"), "");
  assert_int_equal(game.world.enemies[0]->hp, 7);
  assert_string_equal(eval("mod.state.list"), "{ 1, \"b\", { x = { { ... } } }, [9] = true }");
  assert_true(strlen(eval("('x'):rep(1e6)")) < 70000);
  assert_gives_null(eval("x.y"), ALB_ERROR_DATA, "console:1: attempt to index a nil value");
  assert_gives_null(eval("1 +"), ALB_ERROR_DATA, "console:1:");
  assert_gives_null(eval("error { code = 1 }"), ALB_ERROR_DATA, "{ code = 1 }");
  assert_gives_null(eval("mod.root('world').enemies[1].secret"), ALB_ERROR_DATA, "secret");
  assert_string_equal(eval("n"), "1");
  assert_log("");
}

TEST(a_line_has_the_mods_budget) {
  game.options.instruction_limit = 100000;
  assert_runs("");
  assert_gives_null(eval("while true do end"), ALB_ERROR_UNAVAILABLE, "100000 instructions");
  assert_logged("a disabled: console:1:");
  assert_gives_null(eval("1"), ALB_ERROR_UNAVAILABLE, "'a' is disabled");
}

TEST(time_and_memory_go_to_the_mod_that_uses_them) {
  write_mod("a", "mod.on('go', function() mod.emit 'a:work' end)");
  write_mod("b", "mod.on('a:work', function() big = ('x'):rep(1e6) for _ = 1, 2e7 do end end)");
  load_mods();
  double a = mod_info("a")->seconds, b = mod_info("b")->seconds;
  size_t memory = mod_info("b")->memory;
  assert_true(a > 0 && memory > 0);
  emit("go");
  assert_true(mod_info("a")->seconds > a && mod_info("b")->memory > memory + 900000);
  assert_true(mod_info("b")->seconds - b > mod_info("a")->seconds - a);
  assert_ok(alb_mods_disable(game.mods, "b", NULL, &the.error));
  assert_true(mod_info("b")->memory == 0 && mod_info("b")->seconds > b);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(the_host_lists_settings),
      game_test(a_misspelt_setting_is_nil_and_is_logged_once),
      game_test(a_new_value_reloads_the_mod),
      game_test(stored_values_come_back_and_none_is_lost),
      game_test(a_bad_declaration_names_its_line),
      game_test(an_unknown_key_is_a_warning_once),
      game_test(a_line_runs_in_the_mod),
      game_test(a_line_has_the_mods_budget),
      game_test(time_and_memory_go_to_the_mod_that_uses_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
