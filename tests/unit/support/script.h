/* Lua states for the C tests. */
#ifndef TESTS_UNIT_SUPPORT_SCRIPT_H
#define TESTS_UNIT_SUPPORT_SCRIPT_H

#include "harness.h"

#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>

/* Two states on `the.registry`, each with the globals `albedo` and `m`. */
extern lua_State *L, *other;
extern ledger lua_memory; /* of every state */

int open_states(const alb_module_desc *module);
void close_state(lua_State **state);
int close_states(void **state);

/* A state with Lua's own libraries only. */
lua_State *new_plain_state(void);

void set_global(lua_State *state, const char *name, const char *type, const void *object);
void collect_all(lua_State *state);

/* `part` is what the error must contain, or NULL if there must be none. */
void check_script(lua_State *state, const char *code, const char *part, const char *file, int line);

#define run(state, code) check_script(state, code, NULL, __FILE__, __LINE__)
#define assert_raises(state, code, part) check_script(state, code, part, __FILE__, __LINE__)
#define assert_lua(state, condition) run(state, "assert(" condition ")")

#endif
