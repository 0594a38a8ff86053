#include "script.h"
#include "bind/object/lua_compat.h"

lua_State *L, *other;
ledger lua_memory;

lua_State *new_plain_state(void) {
  lua_State *state = alb_new_lua_state(ledger_allocate, &lua_memory);
  luaL_openlibs(state);
  return state;
}

static lua_State *new_state(const char *module) {
  lua_State *state = new_plain_state();
  assert_ok(alb_lua_open(state, the.registry, &the.error));
  assert_ok(alb_lua_push_module(state, module, &the.error));
  lua_setglobal(state, "m");
  run(state, "albedo = require 'albedo'");
  return state;
}

int open_states(const alb_module_desc *module) {
  if (open_registry(NULL)) return 1;
  add_module(module);
  lua_memory = (ledger){0};
  L = new_state(module->name);
  other = new_state(module->name);
  return 0;
}

void close_state(lua_State **state) {
  if (*state) lua_close(*state);
  *state = NULL;
}

int close_states(void **state) {
  close_state(&L);
  close_state(&other);
  assert_int_equal(lua_memory.bytes, 0);
  return close_registry(state);
}

void set_global(lua_State *state, const char *name, const char *type, const void *object) {
  assert_ok(alb_lua_push(state, type_named(type), object, ALB_LUA_REFERENCE, &the.error));
  lua_setglobal(state, name);
}

/* What a finalizer lets go of takes a further cycle. */
void collect_all(lua_State *state) {
  for (int cycle = 0; cycle < 4; cycle++) lua_gc(state, LUA_GCCOLLECT);
}

void check_script(lua_State *state, const char *code, const char *part, const char *file,
                  int line) {
  int top = lua_gettop(state);
  const char *message = luaL_dostring(state, code) ? lua_tostring(state, -1) : "no error";
  if (part)
    check_contains(message, part, file, line);
  else
    _assert_string_equal(message, "no error", file, line);
  lua_settop(state, top);
}
