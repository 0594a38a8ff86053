/* What the tests of the jail share. */
#ifndef TESTS_UNIT_JAIL_SUPPORT_H
#define TESTS_UNIT_JAIL_SUPPORT_H

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#include "bind/mods/jail/jail.h"
#include "tests/unit/support/harness.h"

static alb_guard *guard;
static ledger books;

static inline int open_guard(void **state) {
  (void)state;
  books = (ledger){0};
  guard = alb_guard_create(&(alb_memory){ledger_allocate, &books});
  return !guard;
}

static inline int close_guard(void **state) {
  (void)state;
  alb_guard_destroy(guard);
  return books.bytes != 0;
}

#define jail_test(test) cmocka_unit_test_setup_teardown(test, open_guard, close_guard)

static inline alb_jail *open_jail(alb_jail_limits limits) {
  alb_jail *jail;
  assert_ok(alb_jail_open(guard, &limits, NULL, &jail, &the.error));
  return jail;
}

typedef struct chunk {
  const char *code, *file;
} chunk;

static inline int run_chunk(lua_State *L) {
  const chunk *source = lua_touserdata(L, 1);
  alb_jail_load(L, source->code, strlen(source->code), source->file);
  lua_call(L, 0, 0);
  return 0;
}

static inline bool run_in(alb_jail *jail, const char *code) {
  return alb_jail_run(jail, run_chunk, &(chunk){code, "mod/init.lua"});
}

static inline void check_runs(alb_jail *jail, const char *code, const char *file, int line) {
  if (run_in(jail, code)) return;
  const alb_jail_failure *failure = alb_jail_failed(jail);
  print_error("%s:%d: %s\n%s\n", failure->file, failure->line, failure->message,
              failure->traceback);
  _fail(file, line);
}

#define assert_runs(jail, code) check_runs(jail, code, __FILE__, __LINE__)

static inline lua_Integer integer_in(alb_jail *jail, const char *global) {
  lua_State *L = alb_jail_state(jail);
  lua_getglobal(L, global);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

#endif
