/* Two Lua states on tests/fixtures/links/depot, whose code frees with the C library. */
#ifndef TESTS_UNIT_LINKS_DEPOT_SUPPORT_H
#define TESTS_UNIT_LINKS_DEPOT_SUPPORT_H

#include "tests/unit/support/script.h"

#include "depot_reflect.h"
#include "tests/fixtures/links/depot/depot.h"

static inline lua_State *open_depot_state(void) {
  lua_State *state = new_plain_state();
  assert_ok(alb_lua_open(state, the.registry, &the.error));
  run(state, "albedo, m = require 'albedo', require 'depot'");
  return state;
}

static inline int open_depot(void **state) {
  (void)state;
  the = (harness){.registry = alb_registry_create(NULL, NULL)};
  lua_memory = (ledger){0};
  add_module(&depot_reflect);
  L = open_depot_state();
  other = open_depot_state();
  return 0;
}

#define depot_test(test) cmocka_unit_test_setup_teardown(test, open_depot, close_states)

#endif
