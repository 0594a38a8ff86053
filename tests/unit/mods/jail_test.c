/* Calls into jails: their reports and their nesting. */
#define _GNU_SOURCE
#include <stdio.h>

#include "jail_mod.h"

static void assert_reports(const char *code, int line, const char *message) {
  alb_jail *jail = open_jail(unlimited);
  assert_false(run_in(jail, code));
  assert_failure(jail, ALB_JAIL_ERROR, line, message);
  assert_string_equal(alb_jail_failed(jail)->message, message);
  assert_string_equal(alb_jail_failed(jail)->file, "mod/init.lua");
  assert_int_equal(lua_gettop(alb_jail_state(jail)), 0);
  alb_jail_close(jail);
}

TEST(errors_have_their_place) {
  assert_reports("\xEF\xBB\xBFlocal a\r\n\r\nerror 'no'", 3, "no");
  assert_reports("\nerror('at 10:30: late', 0)", 2, "at 10:30: late");
  assert_reports("local function f() error('yours', 2) end\nf()", 2, "yours");
  assert_reports("local f = coroutine.wrap(function()\nerror 'inner' end)\nf()", 2, "inner");
  assert_reports("\n\nx = = 1", 3, "unexpected symbol near '='");
  assert_reports("\x1BLua", 1, "attempt to load a binary chunk (mode is 't')");
  assert_reports("\nerror {}", 2, "raised a table value as an error");
  assert_reports("\nerror()", 2, "raised a nil value as an error");
  assert_reports("\nerror(12)", 2, "12");
  assert_reports("\nerror(setmetatable({}, {__tostring = function() return 'mine' end}))", 2,
                 "mine");
  assert_reports("\nerror(setmetatable({}, {__tostring = error}))", 2,
                 "raised a table value as an error");
}

TEST(long_names_stay_whole_and_long_messages_are_cut_between_characters) {
  static const char file[] = "a folder with a name that is longer than Lua likes/to show/côté.lua";
  static const char *const codes[] = {"\n?", "\nlocal x = nil + 1", "\nerror(('é'):rep(9000))"};
  for (size_t i = 0; i < COUNT(codes); i++) {
    alb_jail *jail = open_jail(unlimited);
    assert_false(alb_jail_run(jail, run_chunk, &(chunk){codes[i], file}));
    assert_string_equal(alb_jail_failed(jail)->file, file);
    assert_int_equal(alb_jail_failed(jail)->line, 2);
    if (i == 2) assert_int_equal(strlen(alb_jail_failed(jail)->message), 510);
    alb_jail_close(jail);
  }
}

TEST(a_traceback_runs_through_coroutines) {
  alb_jail *jail = open_jail((alb_jail_limits){.instructions = 1000});
  assert_false(run_in(jail, "local function spin()\nwhile true do end end\n"
                            "local go = coroutine.wrap(function()\nspin() end)\ngo()"));
  assert_string_equal(alb_jail_failed(jail)->traceback,
                      "stack traceback:\n\tmod/init.lua:2: in function 'spin'\n"
                      "\tmod/init.lua:4: in the function at line 3\n\t[C]: in function 'go'\n"
                      "\tmod/init.lua:5: in main chunk");
  alb_jail_close(jail);
}

TEST(a_traceback_leaves_out_the_hosts_handler) {
  alb_jail *jail = open_jail(unlimited);
  assert_false(run_in(jail, "missing()"));
  assert_string_equal(alb_jail_failed(jail)->traceback,
                      "stack traceback:\n\tmod/init.lua:1: in main chunk");
  alb_jail_close(jail);
}

TEST(the_host_resumes_a_coroutine_under_the_budget) {
  static const char *const endings[] = {"while true do end", "error 'late'", "error {}",
                                        "local s = 'x' while true do s = s .. s end"};
  for (size_t i = 0; i < COUNT(endings); i++) {
    alb_jail *jail = open_jail((alb_jail_limits){.seconds = i ? -1 : 0.05, .memory = 1 << 20});
    char code[200];
    snprintf(code, sizeof code, "co = coroutine.create(function() coroutine.yield(7)\n%s end)",
             endings[i]);
    assert_runs(jail, code);
    lua_getglobal(alb_jail_state(jail), "co");
    lua_State *coroutine = lua_tothread(alb_jail_state(jail), -1);
    int results;
    assert_int_equal(alb_jail_resume(jail, coroutine, 0, &results), LUA_YIELD);
    assert_int_equal(lua_tointeger(coroutine, -results), 7);
    lua_pop(coroutine, results);
    assert_int_equal(alb_jail_resume(jail, coroutine, 0, &results), LUA_ERRRUN);
    assert_failure(jail, !i ? ALB_JAIL_TIME : i < 3 ? ALB_JAIL_ERROR : ALB_JAIL_MEMORY, 2, "");
    alb_jail_close(jail);
  }
}

/* ---- Nesting ---- */

TEST(a_mod_outlives_those_that_overrun_within_its_call) {
  for (size_t i = 0; i < COUNT(tight); i++) {
    alb_jail_limits more = {.seconds = 4 * tight[i].seconds,
                            .instructions = 100 * tight[i].instructions};
    alb_jail *caller = open_mod(tight[i]), *slow = open_mod(more);
    introduce(caller, "slow", slow);
    assert_runs(caller, "assert(not visit(slow, 'while true do end')) for i = 1, 1000 do end");
    assert_non_null(alb_jail_failed(slow));
    assert_null(alb_guard_running(guard));
    alb_jail_close(slow);
    alb_jail_close(caller);
  }
}

TEST(a_mod_does_not_pay_for_another) {
  for (size_t i = 0; i < COUNT(tight); i++) {
    alb_jail *caller = open_mod(tight[i]),
             *busy = open_mod((alb_jail_limits){.instructions = 99999});
    introduce(caller, "busy", busy);
    assert_runs(caller,
                "for i = 1, 3 do assert(visit(busy, 'work(0.04) for i = 1, 30000 do end')) end");
    alb_jail_close(busy);
    alb_jail_close(caller);
  }
}

TEST(an_endless_loop_of_calls_to_others_is_the_callers_fault) {
  static const alb_jail_limits callers[] = {{.seconds = 0.004}, {.instructions = 20000}};
  for (size_t i = 0; i < COUNT(callers); i++) {
    alb_jail *caller = open_mod(callers[i]),
             *busy = open_mod((alb_jail_limits){.instructions = 999999});
    introduce(caller, "busy", busy);
    assert_false(run_in(caller, "\nwhile true do visit(busy, 'for i = 1, 500000 do end') end"));
    assert_failure(caller, i ? ALB_JAIL_INSTRUCTIONS : ALB_JAIL_TIME, 2,
                   i ? "kept other mods busy" : "budget");
    assert_null(alb_jail_failed(busy));
    alb_jail_close(busy);
    alb_jail_close(caller);
  }
}

TEST(calling_back_in_does_not_renew_the_budget) {
  for (size_t i = 0; i < COUNT(tight); i++) {
    alb_jail *jail = open_mod(tight[i]);
    assert_false(run_in(jail, "coroutine.wrap(function() while true do visit(me, '') end end)()"));
    assert_failure(jail, i ? ALB_JAIL_INSTRUCTIONS : ALB_JAIL_TIME, 1, "over its");
    alb_jail_close(jail);
  }
}

TEST(a_failure_further_in_stops_what_waits_for_it) {
  alb_jail *a = open_mod(unlimited), *b = open_mod(unlimited);
  introduce(a, "b", b);
  introduce(b, "a", a);
  assert_false(
      run_in(a, "coroutine.wrap(pcall)(visit, b, [[visit(a, '\\n\\nerror(1)') n = 1]]) n = 1"));
  assert_failure(a, ALB_JAIL_ERROR, 3, "1");
  assert_int_equal(integer_in(a, "n"), 0);
  assert_int_equal(integer_in(b, "n"), 1);
  assert_false(alb_jail_is_busy(a));
  alb_jail_close(a);
  alb_jail_close(b);
}

/* Each jail has its own count of C calls, so Lua alone would let a ring of them use any stack. */
TEST(a_ring_of_mods_cannot_overflow_the_stack) {
  enum { RING = 100 };
  alb_jail *ring[RING];
  for (int i = 0; i < RING; i++) ring[i] = open_mod(unlimited);
  for (int i = 0; i < RING; i++) {
    introduce(ring[i], "other", ring[(i + 1) % RING]);
    assert_runs(ring[i], "function dive(n) if n == 0 then visit(other, 'dive(150)') else "
                         "('x'):gsub('x', function() dive(n - 1) end) end end");
  }
  run_in(ring[0], "dive(150)");
  int failures = 0;
  for (int i = 0; i < RING; i++) {
    if (alb_jail_failed(ring[i])) assert_failure(ring[i], ALB_JAIL_ERROR, 1, "nest too deeply");
    failures += alb_jail_failed(ring[i]) != NULL;
    alb_jail_close(ring[i]);
  }
  assert_int_equal(failures, 1);
}

TEST(no_code_runs_inside_a_finalizer) {
  alb_jail *jail = open_mod(unlimited);
  assert_runs(jail, "resource(1) collectgarbage() assert(entered == false) kept = resource(1)");
  alb_jail_close(jail);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      jail_test(errors_have_their_place),
      jail_test(long_names_stay_whole_and_long_messages_are_cut_between_characters),
      jail_test(a_traceback_runs_through_coroutines),
      jail_test(a_traceback_leaves_out_the_hosts_handler),
      jail_test(the_host_resumes_a_coroutine_under_the_budget),
      jail_test(a_mod_outlives_those_that_overrun_within_its_call),
      jail_test(a_mod_does_not_pay_for_another),
      jail_test(an_endless_loop_of_calls_to_others_is_the_callers_fault),
      jail_test(calling_back_in_does_not_renew_the_budget),
      jail_test(a_failure_further_in_stops_what_waits_for_it),
      jail_test(a_ring_of_mods_cannot_overflow_the_stack),
      jail_test(no_code_runs_inside_a_finalizer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
