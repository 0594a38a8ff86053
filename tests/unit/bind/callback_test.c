/* Lua functions that the host calls through C function pointers. */
/* Fixtures: bind/callback */
#include "tests/unit/support/script.h"

#include <pthread.h>
#include <stdio.h>

#include "bell.h"
#include "callback_reflect.h"

static Bell bell;

typedef struct inbox {
  int count;
  char last[1024];
} inbox;

static inbox heard;

static void hear(void *context, const char *message) {
  inbox *box = context;
  box->count++;
  (void)snprintf(box->last, sizeof box->last, "%s", message);
}

static int native_ring(int times) { return -times; }

static int open_bell(void **state) {
  (void)state;
  bell = (Bell){.ring = native_ring};
  heard = (inbox){0};
  if (open_states(&callback_reflect)) return 1;
  set_global(L, "bell", "Bell", &bell);
  set_global(other, "bell", "Bell", &bell);
  alb_lua_on_error(L, hear, &heard);
  return 0;
}

#define bell_test(test) cmocka_unit_test_setup_teardown(test, open_bell, close_states)

TEST(runs_with_no_script_waiting) {
  run(L, "coroutine.wrap(function() bell.ring = function(n) return 2 * n end end)(); bell = nil");
  collect_all(L);
  lua_pushliteral(L, "the host's");
  assert_int_equal(bell.ring(21), 42);
  assert_int_equal(lua_gettop(L), 1);
  assert_int_equal(heard.count, 0);
}

TEST(an_error_with_no_script_waiting_goes_to_the_handler) {
  run(L, "bell.ring = function(n)\n"
         "  if n == 1 then error 'cracked' elseif n == 2 then coroutine.yield() end\n"
         "  return n == 3 and 'text' or n end");
  assert_int_equal(bell_strike(&bell, 1), 0);
  assert_contains(heard.last, "cracked\nstack traceback:");
  assert_int_equal(bell_strike(&bell, 2), 0);
  assert_contains(heard.last, "yield");
  assert_int_equal(bell_strike(&bell, 3), 0);
  assert_contains(heard.last, "got string");
  assert_int_equal(bell_strike(&bell, 4), 4);
  assert_int_equal(heard.count, 3);
  assert_int_equal(bell.finished, 4);
  assert_int_equal(lua_gettop(L), 0);
}

static void hear_warning(void *context, const char *message, int continues) {
  if (!continues) hear(context, message);
}

TEST(the_default_handler_is_a_warning) {
  lua_setwarnf(other, hear_warning, &heard);
  run(other, "bell.ring = function() error 'cracked' end");
  assert_int_equal(bell.ring(1), 0);
  assert_contains(heard.last, "cracked");
}

TEST(an_error_goes_to_the_script_that_waits) {
  run(L, "bell.ring = function() error 'cracked' end");
  assert_raises(L, "bell:strike(1)", "cracked\nstack traceback:");
  assert_int_equal(bell.finished, 1);
  assert_int_equal(heard.count, 0);
}

TEST(an_error_stays_in_its_own_state) {
  run(L, "bell.ring = function(n) return assert(n > 0, 'cracked') and n end");
  assert_lua(other, "bell:strike(5) == 5 and bell.ring(6) == 6 and bell:strike(0) == 0");
  assert_contains(heard.last, "cracked");
}

static int strike_by_hand(lua_State *state) {
  lua_pushinteger(state, bell_strike(&bell, (int)lua_tointeger(state, 1)));
  return 1;
}

TEST(runs_under_a_function_that_is_bound_by_hand) {
  lua_register(L, "strike", strike_by_hand);
  run(L, "bell.ring = function(n) return assert(n > 0, 'cracked') and n end");
  assert_lua(L, "strike(2) == 2 and coroutine.wrap(strike)(3) == 3 and strike(0) == 0");
  assert_contains(heard.last, "cracked");
}

TEST(functions_live_until_their_holder_ends) {
  run(L,
      "weak = setmetatable({}, {__mode = 'k'})\n"
      "local function new(k) local f = function(n) return n + k end; weak[f] = true; return f end\n"
      "bell.ring = new(1); bell:keep(new(2)); bell = nil");
  collect_all(L);
  assert_int_equal(bell.ring(10), 11);
  assert_int_equal(bell.kept(10), 12);
  alb_invalidate(the.registry, type_named("Bell"), &bell);
  collect_all(L);
  assert_lua(L, "next(weak) == nil");
  assert_int_equal(bell.kept(10), 0);
  assert_contains(heard.last, "collected");
}

TEST(after_its_state_closes_a_callback_gives_zero) {
  run(L, "bell.ring = function() return 1 end; bell.ring = function() return 2 end\n"
         "bell:keep(function() return 3 end)");
  Ring copied = bell.ring;
  close_state(&L);
  assert_true(bell.ring == native_ring);
  assert_int_equal(copied(1), 0);
  assert_int_equal(bell.kept(1), 0);
  assert_int_equal(heard.count, 0);
}

TEST(two_states_put_a_function_back_in_any_order) {
  run(L, "bell.ring = function() return 1 end");
  run(other, "bell.ring = function() return 2 end");
  close_state(&L);
  assert_int_equal(bell.ring(0), 2);
  close_state(&other);
  assert_true(bell.ring == native_ring);
}

TEST(another_thread_is_refused_while_a_script_waits) {
  run(L, "bell.ring = function() ran = true; return 1 end");
  assert_raises(L, "bell:strike_in_thread()", "another thread");
  assert_lua(L, "not ran and bell.finished == 1 and bell:strike(1) == 1");
}

/* The handler cannot run on that thread, so it hears at the next call. */
TEST(another_thread_is_refused_with_no_script_waiting) {
  run(L, "bell.ring = function() ran = true; return 1 end");
  assert_int_equal(bell_strike_in_thread(&bell), 0);
  assert_lua(L, "not ran and bell:strike(1) == 1");
  assert_contains(heard.last, "another thread");
  assert_int_equal(heard.count, 1);
}

static void *claim_and_ring(void *result) {
  alb_lua_claim_thread(L);
  *(int *)result = bell.ring(7);
  return NULL;
}

TEST(a_thread_can_claim_the_state) {
  run(L, "bell.ring = function(n) return n end");
  int result = 0;
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, claim_and_ring, &result), 0);
  pthread_join(thread, NULL);
  assert_int_equal(result, 7);
  assert_int_equal(bell.ring(7), 0);
  alb_lua_claim_thread(L);
  assert_int_equal(bell.ring(7), 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      bell_test(runs_with_no_script_waiting),
      bell_test(an_error_with_no_script_waiting_goes_to_the_handler),
      bell_test(the_default_handler_is_a_warning),
      bell_test(an_error_goes_to_the_script_that_waits),
      bell_test(an_error_stays_in_its_own_state),
      bell_test(runs_under_a_function_that_is_bound_by_hand),
      bell_test(functions_live_until_their_holder_ends),
      bell_test(after_its_state_closes_a_callback_gives_zero),
      bell_test(two_states_put_a_function_back_in_any_order),
      bell_test(another_thread_is_refused_while_a_script_waits),
      bell_test(another_thread_is_refused_with_no_script_waiting),
      bell_test(a_thread_can_claim_the_state),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
