/* Calls into jails: their reports, their nesting, their memory and the watchdog. */
#define _GNU_SOURCE
#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "bind/mods/jail_internal.h"
#include "jail_support.h"

static const alb_jail_limits unlimited = {.seconds = -1};

static void assert_failure(alb_jail *jail, alb_jail_fault kind, int line, const char *part) {
  const alb_jail_failure *failure = alb_jail_failed(jail);
  assert_non_null(failure);
  assert_contains(failure->message, part);
  assert_int_equal(failure->kind, kind);
  assert_int_equal(failure->line, line);
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int work(lua_State *L) {
  for (double end = cpu_seconds() + luaL_checknumber(L, 1); cpu_seconds() < end;) continue;
  return 0;
}

static int nap(lua_State *L) {
  usleep((unsigned)(luaL_checknumber(L, 1) * 1e6));
  return 0;
}

/* As a game's function that sends an event to another mod. */
static int visit(lua_State *L) {
  lua_pushboolean(L, run_in(lua_touserdata(L, 1), luaL_checkstring(L, 2)));
  return 1;
}

static int claim(lua_State *L) {
  alb_jail_claim_growth(L, (size_t)luaL_checkinteger(L, 1), (size_t)luaL_checkinteger(L, 2));
  return 0;
}

static int try_to_enter(lua_State *L) {
  lua_pushboolean(L, run_in(alb_jail_of(L), "while true do end"));
  lua_setglobal(L, "entered");
  return 0;
}

/* A userdata of so many bytes, whose finalizer calls into the jail. */
static int new_resource(lua_State *L) {
  lua_newuserdatauv(L, (size_t)luaL_checkinteger(L, 1), 0);
  luaL_setmetatable(L, "resource");
  return 1;
}

static void introduce(alb_jail *jail, const char *name, alb_jail *other) {
  lua_pushlightuserdata(alb_jail_state(jail), other);
  lua_setglobal(alb_jail_state(jail), name);
}

static alb_jail *open_mod(alb_jail_limits limits) {
  static const luaL_Reg functions[] = {
      {"work", work}, {"nap", nap}, {"visit", visit}, {"claim", claim}, {"resource", new_resource},
      {NULL, NULL}};
  alb_jail *jail = open_jail(limits);
  lua_State *L = alb_jail_state(jail);
  lua_pushglobaltable(L);
  luaL_setfuncs(L, functions, 0);
  luaL_newmetatable(L, "resource");
  lua_pushcfunction(L, try_to_enter);
  lua_setfield(L, -2, "__gc");
  lua_settop(L, 0);
  introduce(jail, "me", jail);
  return jail;
}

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

static const alb_jail_limits tight[] = {{.seconds = 0.03}, {.instructions = 20000}};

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

/* ---- Memory ---- */

TEST(garbage_is_no_breach) {
  for (uint64_t lockstep = 0; lockstep < 2; lockstep++) {
    alb_jail *jail = open_mod((alb_jail_limits){1 << 20, -1, lockstep << 40, 0});
    assert_runs(jail, "kept = {} for i = 1, 70 do kept[i] = ('x'):rep(10000) end");
    assert_runs(jail, "for i = 1, 5000 do resource(1000) end");
    assert_runs(jail, "for i = 1, 20000 do local t = {i} end");
    assert_runs(jail, "for i = 1, 200 do table.concat(kept, '', 1, 5):upper():gsub('^.', 'y') end");
    alb_jail_close(jail);
  }
}

TEST(each_way_to_fill_the_cap_is_reported_with_its_line) {
  static const char *const fillers[] = {"t[#t + 1] = 0",
                                        "t[-i] = 0",
                                        "t = {t}",
                                        "t[i] = 'n' .. i",
                                        "t[i] = coroutine.create(next)",
                                        "local u = t t = function() return u end"};
  for (size_t i = 0; i < 2 * COUNT(fillers); i++) {
    char code[200];
    snprintf(code, sizeof code, "local t = {}\n%s(function() for i = 1, 1e9 do %s end end) n = 1",
             i % 2 ? "pcall" : "coroutine.wrap(pcall)", fillers[i / 2]);
    alb_jail *jail = open_jail((alb_jail_limits){.memory = 256 << 10, .seconds = -1});
    assert_false(run_in(jail, code));
    assert_failure(jail, ALB_JAIL_MEMORY, 2, "over its cap of 256 KB");
    assert_contains(alb_jail_failed(jail)->traceback, "mod/init.lua:2: in the function at line 2");
    assert_true(alb_jail_memory(jail) <= 256 << 10);
    assert_int_equal(integer_in(jail, "n"), 0);
    alb_jail_close(jail);
  }
}

static int make_large(lua_State *L) {
  lua_newuserdatauv(L, 1 << 20, 0);
  return 1;
}

TEST(the_host_may_work_on_a_full_and_failed_jail) {
  alb_jail *jail = open_jail((alb_jail_limits){.memory = 100 << 10});
  assert_false(alb_jail_run(jail, make_large, NULL));
  assert_int_equal(alb_jail_service(jail, make_large, NULL, 1), LUA_OK);
  assert_int_equal(lua_rawlen(alb_jail_state(jail), -1), 1 << 20);
  alb_jail_close(jail);
}

TEST(what_the_game_allocates_is_capped_too) {
  static const char *const greedy[] = {"for i = 1, 11 do claim(0, 100000) end",
                                       "claim(999999, 1000001)"};
  for (size_t i = 0; i < COUNT(greedy); i++) {
    alb_jail *jail = open_mod((alb_jail_limits){.memory = 1000000});
    for (int call = 0; call < 3; call++) assert_runs(jail, "claim(0, 900000) claim(5000000, 10)");
    assert_false(run_in(jail, greedy[i]));
    assert_failure(jail, ALB_JAIL_MEMORY, 1, "made the game allocate");
    alb_jail_close(jail);
  }
}

TEST(any_allocation_may_fail) {
  static const char code[] =
      "local t = {} for k in pairs(_G) do t[#t + 1] = k end table.sort(t) "
      "coroutine.wrap(pcall)(string.gsub, table.concat(t):rep(9), '.', '%0%0')";
  for (uint64_t lockstep = 0; lockstep < 2; lockstep++) {
    for (size_t served = 0, refusals = 1; refusals; served++) {
      books.refusals = 0;
      books.fail_from = books.requests + served + 1;
      books.fail_to = SIZE_MAX;
      alb_jail *jail;
      alb_status status =
          alb_jail_open(guard, &(alb_jail_limits){.seconds = 60, .instructions = lockstep << 30},
                        NULL, &jail, &the.error);
      if (status != ALB_OK)
        assert_fails(status, ALB_ERROR_MEMORY, "memory");
      else if (!run_in(jail, code))
        assert_int_equal(alb_jail_failed(jail)->kind, ALB_JAIL_MEMORY);
      else
        assert_int_equal(books.refusals, 0);
      refusals = books.refusals;
      alb_jail_close(jail);
    }
  }
}

TEST(a_jail_is_little_more_than_a_bare_state) {
  ledger bare = {0};
  lua_State *L = lua_newstate(ledger_allocate, &bare);
  luaL_openlibs(L);
  alb_jail *jail = open_jail(tight[1]);
  assert_in_range(books.bytes, 1, bare.bytes + 12 * 1024);
  alb_jail_close(jail);
  lua_close(L);
}

/* ---- The watchdog ---- */

TEST(waiting_is_not_counted_nor_are_earlier_calls) {
  alb_jail *jail = open_mod((alb_jail_limits){.seconds = 0.04});
  assert_runs(jail, "nap(0.15) for i = 1, 1000 do end");
  for (int i = 0; i < 30; i++) assert_runs(jail, "work(0.004) for i = 1, 1000 do end");
  double start = cpu_seconds();
  assert_false(run_in(jail, "while true do end"));
  assert_true(cpu_seconds() - start > 0.02);
  assert_failure(jail, ALB_JAIL_TIME, 1, "over its time budget of 40 ms");
  alb_jail_close(jail);
}

static void *spin_in(void *jail) { return run_in(jail, "while true do end") ? jail : NULL; }

TEST(it_sleeps_when_idle_and_follows_the_game_to_another_thread) {
  alb_jail *jail = open_jail(tight[0]);
  assert_runs(jail, "");
  while (!PEEK(guard->parked)) usleep(10000);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, spin_in, jail), 0);
  pthread_join(thread, NULL);
  assert_failure(jail, ALB_JAIL_TIME, 1, "time budget");
  alb_jail_close(jail);
}

static int count_threads(void) {
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  assert_non_null(tasks);
  for (const struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
  closedir(tasks);
  return count;
}

/* A signal that this thread blocks would go to any other that takes it, and end the process. */
TEST(there_is_one_thread_when_needed_and_it_takes_no_signal) {
  int before = count_threads();
  alb_jail *jails[] = {open_jail(unlimited), NULL, NULL};
  assert_int_equal(count_threads(), before);
  jails[1] = open_jail(tight[0]);
  jails[2] = open_jail(tight[1]);
  assert_int_equal(count_threads(), before + 1);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  usleep(20000);
  assert_int_equal(sigwaitinfo(&set, NULL), SIGUSR1);
  for (size_t i = 0; i < COUNT(jails); i++) alb_jail_close(jails[i]);
}

/* The watchdog strikes while frames and coroutines are being freed. Set JAIL_ROUNDS for more. */
TEST(it_may_strike_at_any_moment) {
  const char *rounds = getenv("JAIL_ROUNDS");
  for (long i = rounds ? strtol(rounds, NULL, 10) : 40; i > 0; i--) {
    alb_jail *jail = open_jail((alb_jail_limits){.seconds = 0.001});
    assert_false(run_in(jail, "local function dive(n) if n > 0 then dive(n - 1) end end "
                              "local function churn() for i = 1, 20 do dive(3) pcall(type, i) end "
                              "  dive(40) collectgarbage 'step' end "
                              "while true do coroutine.wrap(churn)() end"));
    assert_int_equal(alb_jail_failed(jail)->kind, ALB_JAIL_TIME);
    alb_jail_close(jail);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      jail_test(there_is_one_thread_when_needed_and_it_takes_no_signal),
      jail_test(errors_have_their_place),
      jail_test(long_names_stay_whole_and_long_messages_are_cut_between_characters),
      jail_test(a_traceback_runs_through_coroutines),
      jail_test(the_host_resumes_a_coroutine_under_the_budget),
      jail_test(a_mod_outlives_those_that_overrun_within_its_call),
      jail_test(a_mod_does_not_pay_for_another),
      jail_test(an_endless_loop_of_calls_to_others_is_the_callers_fault),
      jail_test(calling_back_in_does_not_renew_the_budget),
      jail_test(a_failure_further_in_stops_what_waits_for_it),
      jail_test(a_ring_of_mods_cannot_overflow_the_stack),
      jail_test(no_code_runs_inside_a_finalizer),
      jail_test(garbage_is_no_breach),
      jail_test(each_way_to_fill_the_cap_is_reported_with_its_line),
      jail_test(the_host_may_work_on_a_full_and_failed_jail),
      jail_test(what_the_game_allocates_is_capped_too),
      jail_test(any_allocation_may_fail),
      jail_test(a_jail_is_little_more_than_a_bare_state),
      jail_test(waiting_is_not_counted_nor_are_earlier_calls),
      jail_test(it_sleeps_when_idle_and_follows_the_game_to_another_thread),
      jail_test(it_may_strike_at_any_moment),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
