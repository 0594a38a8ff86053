/* A mistake is laid to the right mod, at the right place, in words that say what to mend. */
/* Fixtures: mods/dungeon */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include <unistd.h>

#include "mods_support.h"

static Enemy *first(void) { return game.world.enemies[0]; }

TEST(a_wrong_result_is_placed_at_its_function) {
  write_mod("a", "\ne.think = function() end");
  write_mod("b", "\n\nmod.override(e, 'pick', function() return 1 end)");
  write_mod("c", "\n\n\ngame.world_listen(function() return 'x' end)");
  load_mods();
  enemy_step(first(), 1);
  assert_logged("a disabled: a/init.lua:2: the callback's result: expected integer, got nil");
  assert_contains(mod_info("a")->traceback, "a/init.lua:2: in the function at line 2");
  first()->pick(first());
  assert_logged("b disabled: b/init.lua:3: ");
  game.listener(1);
  assert_logged("c disabled: c/init.lua:4: ");
}

TEST(a_library_function_as_a_handler_is_placed_where_it_was_given) {
  write_mod("a", "\nmod.every(1, coroutine.wrap(function() end))");
  write_mod("b", "\n\nmod.after(1, coroutine.yield)");
  write_mod("c", "\n\n\npcall(mod.on, 'go', e.hurt)");
  write_mod("d", "mod.override(e, 'think', math.abs)");
  write_mod("e", "mod.on('e:say', print) mod.emit('e:say', 'fine')");
  load_mods();
  assert_logged("fine");
  alb_mods_tick(game.mods, 1);
  assert_logged("b disabled: b/init.lua:3: attempt to yield");
  alb_mods_tick(game.mods, 1);
  assert_logged("a disabled: a/init.lua:2: cannot resume dead coroutine");
  emit("go");
  assert_logged("c disabled: c/init.lua:4: ");
  enemy_step(first(), 1);
  assert_logged("d disabled: d/init.lua:1: ");
}

TEST(an_assigned_library_function_is_placed_and_reads_back) {
  assert_runs("\ne.think = math.abs assert(e.think == math.abs)");
  enemy_step(first(), 1);
  assert_logged("a disabled: a/init.lua:2: ");
}

TEST(a_task_that_its_mod_has_ended_is_no_mistake) {
  assert_runs("local function task(finish)\n"
              "  local thread\n"
              "  mod.start(function() thread = coroutine.running() assert(mod.wait(1)) end)\n"
              "  finish(thread)\n"
              "end\n"
              "task(coroutine.close)\n"
              "task(coroutine.resume)\n"
              "task(function(thread) assert(coroutine.resume(thread, true)) end)\n"
              "mod.after(2, function() print 'alive' end)");
  alb_mods_tick(game.mods, 2);
  assert_logged("alive");
}

static void assert_only_disabled(const char *name) {
  const alb_mod_info *info;
  for (size_t i = 0; (info = alb_mod_at(game.mods, i)); i++)
    assert_int_equal(info->state, strcmp(info->name, name) ? ALB_MOD_RUNNING : ALB_MOD_DISABLED);
  assert_contains(mod_info(name)->reason, "set each other off");
}

TEST(a_loop_of_events_spares_those_who_listen) {
  write_mod("a", "local function deep(n) return n == 0 or coroutine.wrap(deep)(n - 1) end\n"
                 "mod.on('m:x', function() deep(30) mod.emit 'a:log' end)");
  write_mod("m", "local function send() mod.emit 'm:x' end\n"
                 "mod.on('m:x', send) mod.on('go', send) mod.on('a:log', function() end)");
  load_mods();
  emit("go");
  assert_only_disabled("m");
}

TEST(a_loop_of_overrides_spares_those_who_wrap) {
  write_mod("a", "e.think = function(self, n) return self:step(n) end");
  for (char name[] = "b"; *name < 'h'; ++*name) {
    write_mod(name, "mod.override(e, 'think', function(f, ...) return f(...) end)");
    load_mods();
    assert_int_equal(enemy_step(first(), 7), 7);
    assert_only_disabled("a");
  }
}

TEST(a_chain_of_events_that_ends_is_no_loop) {
  assert_runs(
      "mod.on('hit', function(it) if it.thoughts < 35 then it:wander(0) it:hurt(0) end end)");
  enemy_hurt(first(), 0);
  assert_log("");
  assert_int_equal(first()->thoughts, 35);
}

TEST(endless_recursion_is_called_so) {
  game.options.memory_limit = 8 << 20;
  write_mod("a", "\nlocal function f() return 1 + f() end f()");
  load_mods();
  assert_logged("stack overflow");
}

TEST(a_hidden_field_says_why) {
  assert_runs("fails(\"since it is unchecked: 'where' needs\", function() return e.poke end)\n"
              "fails('since its type Vault is hidden', function() return e.vault end)");
}

TEST(pairs_of_nil_is_an_error_in_lockstep_too) {
  game.options.instruction_limit = 1000000;
  assert_runs("for _, bad in ipairs { 1, 'x', true, print } do\n"
              "  fails('table expected', function() for _ in pairs(bad) do end end)\n"
              "end\n"
              "fails('table expected', function() for _ in pairs(nil) do end end)");
}

TEST(odd_sources_are_read_or_explained) {
  write_file("a/init.lua", "#!/usr/bin/lua\r\nerror 'x'");
  write_bytes("b/init.lua", "\xFF\xFEx\0=\0", 6);
  write_file("c/readme.txt", "");
  assert_int_equal(symlink("gone.lua", path_of("c/init.lua")), 0);
  load_mods();
  assert_log("a disabled: a/init.lua:2: x|"
             "b disabled: b/init.lua:1: the file is UTF-16: save it as UTF-8|"
             "c disabled: it has no init.lua|");
  assert_string_equal(mod_info("c")->traceback, "");
}

static size_t lines, bytes;

static void count_output(void *context, const char *mod, const char *text) {
  (void)context, (void)mod;
  lines++;
  bytes += strlen(text);
  (void)snprintf(game.log, sizeof game.log, "%s", text);
}

TEST(one_call_cannot_flood_the_log) {
  game.options.print = count_output;
  assert_runs("mod.on('many', function() for i = 1, 30000 do print(i) end end)\n"
              "mod.on('long', function() print(('x'):rep(2e6)) print 'more' end)\n"
              "mod.on('zero', function() print 'a\\0b' end)");
  emit("many");
  assert_int_equal(lines, 10001);
  assert_logged("too much output");
  emit("long");
  assert_true(lines == 10002 && bytes < 50000);
  emit("zero");
  assert_log("a\\0b");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      game_test(a_wrong_result_is_placed_at_its_function),
      game_test(a_library_function_as_a_handler_is_placed_where_it_was_given),
      game_test(an_assigned_library_function_is_placed_and_reads_back),
      game_test(a_task_that_its_mod_has_ended_is_no_mistake),
      game_test(a_loop_of_events_spares_those_who_listen),
      game_test(a_loop_of_overrides_spares_those_who_wrap),
      game_test(a_chain_of_events_that_ends_is_no_loop),
      game_test(endless_recursion_is_called_so),
      game_test(a_hidden_field_says_why),
      game_test(pairs_of_nil_is_an_error_in_lockstep_too),
      game_test(odd_sources_are_read_or_explained),
      game_test(one_call_cannot_flood_the_log),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
