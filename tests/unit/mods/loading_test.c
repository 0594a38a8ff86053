/* Finding mods, their manifests, their order, and their files. */
/* Fixtures: mods/dungeon */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include <sys/stat.h>
#include <unistd.h>

#include "mods_support.h"

static void write_named(const char *folder, const char *manifest) {
  char file[100];
  (void)snprintf(file, sizeof file, "%s/mod.conf", folder);
  write_file(file, manifest);
  write_mod(folder, "print(mod.version)");
}

TEST(a_mod_prints_and_ticks) {
  write_file("a/init.lua", "print(mod.name, 1, nil, 'x\\ny') print() mod.on('tick', print)");
  write_file("notes/readme.txt", "no mod");
  write_file(".git/init.lua", "error()");
  write_file("loose.lua", "error()");
  load_mods();
  alb_mods_tick(game.mods, 0.5);
  assert_log("a: a\t1\tnil\tx|a: y|a: |a: 0.5|");
  assert_int_equal(mod_info("a")->state, ALB_MOD_RUNNING);
  assert_string_equal(mod_info("a")->folder, path_of("a"));
  assert_null(alb_mod_at(game.mods, 1));
}

TEST(a_failure_has_its_place_and_traceback) {
  write_file("a/lib/util.lua", "local function inner(x)\n  return x.y.z\nend\nreturn inner");
  write_file("a/init.lua", "local f = require 'lib.util'\nmod.on('tick', function() f {} end)");
  write_file("b/init.lua", "mod.on('tick', function() print 'alive' end)");
  write_file("c/init.lua", "\n\nlocal = 1");
  load_mods();
  assert_log("c disabled: c/init.lua:3: <name> expected near '='|");
  assert_int_equal(mod_info("c")->line, 3);
  alb_mods_tick(game.mods, 1);
  alb_mods_tick(game.mods, 1);
  assert_log("a disabled: a/lib/util.lua:2: attempt to index a nil value (field 'y')|"
             "b: alive|b: alive|");
  const alb_mod_info *a = mod_info("a");
  assert_int_equal(a->state, ALB_MOD_DISABLED);
  assert_string_equal(a->file, "a/lib/util.lua");
  assert_int_equal(a->line, 2);
  assert_contains(a->traceback, "a/init.lua:2");
}

TEST(what_is_kept_between_frames_gives_way_to_the_memory_cap) {
  static Enemy crowd[600];
  game.world.crowd = crowd;
  game.world.crowd_size = COUNT(crowd);
  game.options.memory_limit = 2 << 20;
  assert_runs("local crowd = world.crowd; local _ = crowd[1].pos; collectgarbage()\n"
              "local room = (2048 - collectgarbage 'count' - 100) * 1024\n"
              "for _, each in ipairs(crowd) do local _ = each.pos end\n"
              "assert(#('x'):rep(room // 2) > 0)");
}

TEST(the_limits_reach_each_mod) {
  write_mod("a", "while true do end");
  write_mod("b", "local s = ('x'):rep(2e6)");
  write_mod("c", "print 'fine'");
  game.options.memory_limit = 1 << 20;
  game.options.time_limit = 0.05;
  load_mods();
  assert_contains(mod_info("a")->reason, "50 ms");
  assert_contains(mod_info("b")->reason, "memory");
  assert_logged("c: fine|");
  game.options.time_limit = 0;
  game.options.instruction_limit = 10000;
  load_mods();
  assert_contains(mod_info("a")->reason, "instructions");
}

TEST(the_order_is_by_name_after_dependencies) {
  write_named("1", "name = zebra\nversion = 1");
  write_named("2", "name = apple\nversion = 2\ndepends = zebra, mango");
  write_named("3", "name = mango\nversion = 3");
  write_named("kiwi", "");
  load_mods();
  assert_log("kiwi: |mango: 3|zebra: 1|apple: 2|");
  assert_string_equal(alb_mod_at(game.mods, 3)->name, "apple");
}

TEST(a_cycle_disables_only_those_affected) {
  write_named("a", "depends = c");
  write_named("b", "depends = c");
  write_named("c", "depends = free, d");
  write_named("d", "depends = b");
  write_named("free", "");
  write_named("self", "depends = self");
  load_mods();
  assert_logged("free: |");
  assert_string_equal(mod_info("a")->reason, "it depends on 'c', which is disabled");
  assert_string_equal(mod_info("b")->reason, "its dependencies form a cycle: b -> c -> d -> b");
  assert_string_equal(mod_info("d")->reason, "its dependencies form a cycle: d -> b -> c -> d");
  assert_string_equal(mod_info("self")->reason, "its dependencies form a cycle: self -> self");
}

TEST(dependencies_must_be_there_running_and_new_enough) {
  write_named("a", "depends = nowhere");
  write_named("b", "depends = broken");
  write_mod("broken", "error('no', 0)");
  write_named("c", "depends = lib >= 1.11");
  write_named("d", "depends = lib>=1.9, lib >= 1.10.0");
  write_named("e", "depends = d >= 1");
  write_named("lib", "version = 1.10-beta");
  load_mods();
  assert_log("a disabled: it depends on 'nowhere', which is missing|"
             "broken disabled: broken/init.lua:1: no|"
             "b disabled: it depends on 'broken', which is disabled|lib: 1.10-beta|"
             "c disabled: it depends on 'lib' 1.11 or later, which has version 1.10-beta|d: |"
             "e disabled: it depends on 'd' 1 or later, which has no version|");
}

TEST(the_first_folder_keeps_a_name) {
  write_named("x", "name = twin\nversion = 1");
  write_named("y", "name = twin\nversion = 2");
  load_mods();
  assert_logged("twin: 1|twin disabled: its name is taken by the mod in ");
}

TEST(a_manifest_may_be_written_many_ways) {
  static const char *const forms[] = {
      "\xEF\xBB\xBFname=caf\xC3\xA9 mod\r\nversion=1.2\r\ndepends=lib\r\n",
      "# mine\n\n  Name = \"caf\xC3\xA9 mod\"  # quoted\rVERSION\t=\t'1.2'\rdepends = \"lib\", "
      "'lib',",
      "; mine\nname\xC2\xA0= caf\xC3\xA9 mod\xC2\xA0\nversion = 1.2\ndepends =\ndepends = \"lib, "
      "lib\"\n"
      "title = T\nauthor = A\ndescription = a = b"};
  write_named("lib", "");
  for (size_t i = 0; i < COUNT(forms); i++) {
    write_named("a", forms[i]);
    load_mods();
    assert_log("lib: |caf\xC3\xA9 mod: 1.2|");
  }
}

TEST(a_bad_manifest_names_its_line_and_cause) {
  static const char *const cases[][2] = {
      {"name = a\r\n\r\n[b", "a/mod.conf:3: expected '[section]'"},
      {"os.exit()", "a/mod.conf:1: expected 'key = value', got 'os.exit()'"},
      {"name =", "expected a name"},
      {"name = a\nname = b", "a/mod.conf:2: a key is given twice"},
      {"version = 1,2", "expected a version such as 1.2"},
      {"version = 1.", "expected a version"},
      {"depends = b > 1", "expected a name, or 'name >= version', got 'b > 1'"},
      {"depends = { \"b\" }", "expected a name"},
      {"depends = b >= new", "expected a version"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_named("a", cases[i][0]);
    load_mods();
    assert_logged(cases[i][1]);
    assert_int_equal(mod_info("a")->state, ALB_MOD_DISABLED);
  }
  write_bytes("a/mod.conf", "\xFF\xFEn\0a\0", 6);
  load_mods();
  assert_logged("save it as UTF-8");
  char many[400] = "depends = ";
  for (int i = 0; i < 65; i++) memcpy(many + strlen(many), "b,", 3);
  write_file("a/mod.conf", many);
  load_mods();
  assert_logged("64 dependencies at most");
  remove_tree("a");
  write_file("a/mod.conf", "");
  load_mods();
  assert_log("a disabled: it has no init.lua|");
}

TEST(a_misplaced_init_is_reported) {
  write_file("a/Init.lua", "");
  write_file("b/init.lua.txt", "");
  write_file("c/c/init.lua", "");
  write_file("parked/d/init.lua", "");
  load_mods();
  assert_log("a disabled: it has no init.lua|b disabled: it has no init.lua|"
             "c disabled: it has no init.lua|");
}

TEST(sources_may_have_a_bom_crlf_spaces_and_accents) {
  write_file("mon \xC3\xA9p\xC3\xA9\x65/init.lua",
             "\xEF\xBB\xBFprint(require 'mes outils.d\xC3\xA9')\r\n\r\nerror 'fin'\r\n");
  write_file("mon \xC3\xA9p\xC3\xA9\x65/mes outils/d\xC3\xA9.lua", "\xEF\xBB\xBFreturn [[\r\n6]]");
  load_mods();
  assert_logged(
      ": 6|mon \xC3\xA9p\xC3\xA9\x65 disabled: mon \xC3\xA9p\xC3\xA9\x65/init.lua:3: fin|");
}

TEST(require_loads_each_module_once) {
  write_file("a/lib/init.lua", "return { name = ... }");
  write_file("a/lib/empty.lua", "");
  write_file("a/loop.lua", "require 'loop'");
  write_file("a/code.lua", "\x1BLua");
  assert_runs("assert(require 'lib' == require 'lib' and require('lib').name == 'lib')\n"
              "assert(require 'lib/empty' == true and require 'string' == string)\n"
              "fails(\"'loop' requires itself\", require, 'loop')\n"
              "fails('binary', require, 'code')\n"
              "fails('has no no/such.lua or no/such/init.lua', require, 'no.such')\n"
              "for _, name in ipairs { 'os', 'io', 'debug', 'package', 'albedo.scene' } do\n"
              "  fails('not found', require, name)\n"
              "end");
}

TEST(require_stays_in_the_folder) {
  write_file("ab/secret.lua", "return 1");
  write_file("a/own.lua", "return 2");
  assert_int_equal(symlink("../ab/secret.lua", path_of("a/file.lua")), 0);
  assert_int_equal(symlink("../ab", path_of("a/folder")), 0);
  assert_int_equal(symlink("own.lua", path_of("a/alias.lua")), 0);
  assert_int_equal(mkfifo(path_of("a/pipe.lua"), 0600), 0);
  assert_runs(
      "for _, name in ipairs { '../ab/secret', '..ab.secret', '/own', 'x/../own', '..\\\\own',\n"
      "                        'c:own', 'own\\0', 'own.', '', ('x'):rep(300) } do\n"
      "  fails(\"mod's own folder\", require, name)\n"
      "end\n"
      "fails('links to outside', require, 'file')\n"
      "fails('links to outside', require, 'folder.secret')\n"
      "fails('no regular file', require, 'pipe')\n"
      "assert(require 'alias' == 2)");
}

TEST(a_mod_may_be_a_link_and_folders_may_be_several) {
  write_file("more/.real/init.lua", "print 'linked'");
  assert_int_equal(symlink(".real", path_of("more/lib")), 0);
  write_named("a", "depends = lib");
  load_mods();
  assert_logged("missing");
  assert_ok(alb_mods_load(game.mods, path_of("more/"), &the.error));
  assert_ok(alb_mods_load(game.mods, path_of("more"), &the.error));
  assert_log("lib: linked|a: |a running|");
  assert_fails(alb_mods_load(game.mods, path_of("none"), &the.error), ALB_ERROR_NOT_FOUND, "none");
}

TEST(random_numbers_follow_the_seed_and_the_name) {
  char first[sizeof game.log];
  write_mod("a", "print(math.random(0))");
  write_mod("b", "print(math.random(0))");
  load_mods();
  memcpy(first, game.log, sizeof first);
  assert_memory_not_equal(first + 3, strchr(first, '|') + 4, 12);
  game.log[0] = '\0';
  load_mods();
  assert_log(first);
  game.options.seed = 1;
  load_mods();
  assert_string_not_equal(game.log, first);
}

static void misuse_host(void *context, const char *mod, const char *text) {
  (void)context;
  assert_fails(alb_mods_poll(game.mods, &the.error), ALB_ERROR_UNAVAILABLE,
               "while a mod is running");
  assert_null(alb_mods_save(game.mods, NULL));
  alb_mods_tick(game.mods, 1);
  alb_mods_destroy(game.mods);
  assert_ok(alb_mods_disable(game.mods, mod, text, &the.error));
}

TEST(the_game_may_disable_a_mod_even_while_it_runs) {
  write_mod("a", "mod.on('go', function() pcall(print, 'enough') e.hp = 1 end)");
  write_mod("b", "e.think = function() return 7 end");
  write_mod("b2", "print 'at once'");
  game.options.print = misuse_host;
  load_mods();
  assert_log("b2 disabled: b2/init.lua:1: at once|");
  emit("go");
  assert_log("a disabled: a/init.lua:1: enough|");
  assert_int_equal(game.world.enemies[0]->hp, MAX_HP);
  assert_ok(alb_mods_disable(game.mods, "b", NULL, &the.error));
  assert_log("b disabled: the game disabled it|");
  assert_true(game.world.enemies[0]->think == enemy_wander);
  assert_fails(alb_mods_disable(game.mods, "c", "", &the.error), ALB_ERROR_NOT_FOUND, "'c'");
}

TEST(options_are_checked_and_may_be_left_out) {
  assert_gives_null(alb_mods_create(NULL, NULL, &the.error), ALB_ERROR_ARGUMENT, "registry");
  game.options.find_object = NULL;
  assert_gives_null(alb_mods_create(the.registry, &game.options, &the.error), ALB_ERROR_ARGUMENT,
                    "go together");
  game.options = (alb_mods_options){0};
  write_mod("a", "print 'unheard' mod.spawn 'Enemy'");
  load_mods();
  assert_contains(mod_info("a")->reason, "does not let mods spawn");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_mod_prints_and_ticks),
      game_test(a_failure_has_its_place_and_traceback),
      game_test(what_is_kept_between_frames_gives_way_to_the_memory_cap),
      game_test(the_limits_reach_each_mod),
      game_test(the_order_is_by_name_after_dependencies),
      game_test(a_cycle_disables_only_those_affected),
      game_test(dependencies_must_be_there_running_and_new_enough),
      game_test(the_first_folder_keeps_a_name),
      game_test(a_manifest_may_be_written_many_ways),
      game_test(a_bad_manifest_names_its_line_and_cause),
      game_test(a_misplaced_init_is_reported),
      game_test(sources_may_have_a_bom_crlf_spaces_and_accents),
      game_test(require_loads_each_module_once),
      game_test(require_stays_in_the_folder),
      game_test(a_mod_may_be_a_link_and_folders_may_be_several),
      game_test(random_numbers_follow_the_seed_and_the_name),
      game_test(the_game_may_disable_a_mod_even_while_it_runs),
      game_test(options_are_checked_and_may_be_left_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
