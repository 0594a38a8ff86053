/* What WebAssembly cannot do gives a clear error, and a mod's instruction budget still holds. */
#include <albedo/describe.h>
#include <albedo/mods.h>

#include "tests/unit/support/script.h"

typedef int (*step)(int);
typedef struct Clock {
  step next;
} Clock;

static int twice(int n) { return 2 * n; }
static int apply(step function, int n) { return function(n); }
static int first(int n, ...) { return n; }

ALB_STRUCT(Clock, (int (*)(int), next));
ALB_FUNCTION((int, twice), (int, n));
ALB_FUNCTION((int, apply), (int (*)(int), function), (int, n));
ALB_MODULE(limits, Clock, twice, apply);

static int set_up(void **state) {
  open_registry(state);
  return open_states(&limits_reflect);
}

TEST(a_call_by_a_thunk_works) { assert_lua(L, "m.twice(21) == 42 and m.apply(m.twice, 4) == 8"); }

TEST(a_callback_names_libffi) {
  assert_raises(L, "m.apply(function() return 1 end, 1)", "giving C a Lua function needs libffi");
  assert_raises(L, "m.Clock().next = print", "giving C a Lua function needs libffi");
}

TEST(a_call_with_no_thunk_names_libffi) {
  static const alb_type_ref one_int[] = {ALB_T_INT};
  add_module(
      MODULE("bare", FUNCTIONS(FUNCTION("int(int)", "thrice", twice)),
             TYPES({.kind = ALB_KIND_FUNCTION,
                    .flags = ALB_TYPE_VARIADIC,
                    .target = ALB_T_INT,
                    .params = one_int,
                    .count = 1}),
             LIST(alb_function_desc, functions, function_count,
                  {.name = "first", .address = (alb_address)first, .signature = ALB_T_LOCAL})));
  assert_raises(L, "require 'bare'.first(1, 2)", "a variadic call needs libffi");
  assert_raises(L, "require 'bare'.thrice(1)", "a call that has no thunk needs libffi");
}

static alb_mods *load_mods(alb_mods_options options) {
  alb_mods *mods = alb_mods_create(the.registry, &options, NULL);
  assert_ok(alb_mods_load(mods, "tests/ports/emscripten/mods", &the.error));
  return mods;
}

TEST(a_time_limit_says_what_to_use) {
  alb_mods *mods = load_mods((alb_mods_options){0});
  assert_contains(alb_mod_at(mods, 0)->reason, "set instruction_limit");
  alb_mods_destroy(mods);
}

TEST(an_instruction_limit_stops_a_mod) {
  alb_mods *mods = load_mods((alb_mods_options){.instruction_limit = 50000});
  assert_int_equal(alb_mod_at(mods, 0)->state, ALB_MOD_RUNNING);
  alb_mods_tick(mods, 1);
  assert_contains(alb_mod_at(mods, 0)->reason, "over its budget of 50000 instructions");
  alb_mods_destroy(mods);
}

#define limits_test(test) cmocka_unit_test_setup_teardown(test, set_up, close_states)

int main(void) {
  const struct CMUnitTest tests[] = {
      limits_test(a_call_by_a_thunk_works), limits_test(a_callback_names_libffi),
      limits_test(a_call_with_no_thunk_names_libffi), limits_test(a_time_limit_says_what_to_use),
      limits_test(an_instruction_limit_stops_a_mod)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
