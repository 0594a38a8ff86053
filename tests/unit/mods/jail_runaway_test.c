/* Every runaway is stopped under both kinds of budget, and is reported with its place. */
#include <stdio.h>

#include "jail_runaways.h"
#include "jail_support.h"

typedef struct outcome {
  alb_jail_failure failure;
  lua_Integer rounds;
} outcome;

static outcome run_away(const runaway *script, alb_jail_limits limits) {
  char code[1024];
  snprintf(code, sizeof code, "-- line one\nlocal function main() %s end main()", script->code);
  limits.memory = RUNAWAY_MEMORY;
  alb_jail *jail = open_jail(limits);
  if (run_in(jail, code)) fail_msg("it was not stopped: %s", script->code);
  outcome result = {*alb_jail_failed(jail), integer_in(jail, "n")};
  assert_true(alb_jail_memory(jail) <= RUNAWAY_MEMORY);
  assert_false(run_in(jail, ""));
  alb_jail_close(jail);
  return result;
}

static void check_outcome(const runaway *script, const outcome *got, alb_jail_fault overrun) {
  const alb_jail_failure *failure = &got->failure;
  alb_jail_fault wanted = script->ends == RAISES      ? ALB_JAIL_ERROR
                          : script->ends == NO_MEMORY ? ALB_JAIL_MEMORY
                                                      : overrun;
  bool is_placed = (strcmp(failure->file, "mod/init.lua") == 0 && failure->line == 2) ||
                   (strncmp(failure->file, "[string", 7) == 0 && failure->line == 1);
  if (failure->kind != wanted || !is_placed ||
      !strstr(failure->traceback, "\tmod/init.lua:2: in") ||
      (script->part && !strstr(failure->message, script->part)) || got->rounds < 0)
    fail_msg("%s\ngave kind %d at %s:%d: %s\n%s", script->code, failure->kind, failure->file,
             failure->line, failure->message, failure->traceback);
}

static bool overruns(const runaway *script) {
  return script->ends == OVERRUN || script->ends == BACKSTOP;
}

static void by_time(const runaway *script) {
  outcome got = run_away(script, (alb_jail_limits){.seconds = overruns(script) ? 0.005 : 60});
  check_outcome(script, &got, ALB_JAIL_TIME);
}

/* With no backstop. A loop that does not pay for its work would make some 30,000 rounds. */
static void by_instructions(const runaway *script) {
  alb_jail_limits limits = {.seconds = -1, .instructions = RUNAWAY_INSTRUCTIONS};
  if (script->ends != OVERRUN) limits.instructions *= 1000;
  if (script->ends == BACKSTOP) limits.seconds = 0.005;
  outcome got = run_away(script, limits);
  check_outcome(script, &got, script->ends == BACKSTOP ? ALB_JAIL_TIME : ALB_JAIL_INSTRUCTIONS);
  if (script->ends != OVERRUN) return;
  bool is_heavy = strstr(script->code, "rep(300)") || strstr(script->code, "5000 do");
  if (is_heavy && (got.rounds > 20 || (strstr(script->code, "n = 0") && !got.rounds)))
    fail_msg("%lld rounds of %s", got.rounds, script->code);
  outcome again = run_away(script, limits);
  assert_int_equal(got.rounds, again.rounds);
  assert_string_equal(got.failure.traceback, again.failure.traceback);
}

static void for_all(void (*check)(const runaway *)) {
  for (size_t i = 0; i < COUNT(classic_runaways); i++) check(&classic_runaways[i]);
  for (size_t i = 0; i < COUNT(other_runaways); i++) check(&other_runaways[i]);
}

TEST(the_time_budget_stops_each) { for_all(by_time); }
TEST(the_instruction_budget_stops_each_at_the_same_point) { for_all(by_instructions); }

TEST(thirty_thousand_nested_closes_do_not_crash) {
  alb_jail *jail = open_jail((alb_jail_limits){.seconds = -1});
  assert_runs(
      jail, "local last = coroutine.create(next) for i = 1, 30000 do local inner = last "
            "last = coroutine.create(function() " CLOSING(
                "function() assert(coroutine.close(inner)) end") "coroutine.yield() end) "
                                                                 "coroutine.resume(last) end local "
                                                                 "ok, why = coroutine.close(last) "
                                                                 "assert(not ok and why:find "
                                                                 "'stack overflow')");
  alb_jail_close(jail);
}

TEST(one_endless_instruction_is_stopped) {
  alb_jail *jail = open_jail((alb_jail_limits){.seconds = 0.005});
  assert_false(run_in(jail, "local t = {} setmetatable(t, {__call = t})()"));
  /* Lua 5.5 ends a chain of __call by itself. */
  assert_int_equal(alb_jail_failed(jail)->kind,
                   LUA_VERSION_NUM == 504 ? ALB_JAIL_TIME : ALB_JAIL_ERROR);
  alb_jail_close(jail);
}

TEST(endless_recursion_is_an_error_or_a_breach) {
  static const char code[] = "\nlocal function f() return 1 + f() end f()";
  static const size_t caps[] = {1 << 20, 4 << 20, 256 << 20};
  for (size_t i = 0; i < COUNT(caps); i++) {
    size_t memory = caps[i];
    alb_jail *jail = open_jail((alb_jail_limits){.memory = memory, .seconds = -1});
    assert_false(run_in(jail, code));
    const alb_jail_failure *failure = alb_jail_failed(jail);
    assert_contains(failure->message, memory == 256 << 20 ? "stack overflow" : "not enough memory");
    assert_int_equal(failure->line, 2);
    assert_contains(failure->traceback, "in function 'f'\n\t...");
    alb_jail_close(jail);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      jail_test(the_time_budget_stops_each),
      jail_test(the_instruction_budget_stops_each_at_the_same_point),
      jail_test(thirty_thousand_nested_closes_do_not_crash),
      jail_test(one_endless_instruction_is_stopped),
      jail_test(endless_recursion_is_an_error_or_a_breach),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
