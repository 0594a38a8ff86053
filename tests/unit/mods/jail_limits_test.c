/* The memory cap and the watchdog. */
#define _GNU_SOURCE
#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "bind/mods/jail/internal.h"
#include "bind/object/lua_compat.h"
#include "jail_mod.h"

/* ---- Memory ---- */

TEST(garbage_is_no_breach) {
  for (uint64_t lockstep = 0; lockstep < 2; lockstep++) {
    alb_jail *jail = open_mod(
        (alb_jail_limits){.memory = 1 << 20, .seconds = -1, .instructions = lockstep << 40});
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
  lua_State *L = alb_new_lua_state(ledger_allocate, &bare);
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
