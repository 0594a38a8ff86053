/* The module "states": a host's view of a second Lua state, which lasts until the process ends. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <albedo/bind.h>

static lua_State *check_state(lua_State *L) {
  luaL_checktype(L, 1, LUA_TLIGHTUSERDATA);
  return lua_touserdata(L, 1);
}

/* new(source): a state with the standard libraries, in which `source` has run. */
static int new_state(lua_State *L) {
  const char *source = luaL_checkstring(L, 1);
  lua_State *state = luaL_newstate();
  if (!state) return luaL_error(L, "out of memory");
  luaL_openlibs(state);
  if (luaL_dostring(state, source)) return luaL_error(L, "%s", lua_tostring(state, -1));
  lua_pushlightuserdata(L, state);
  return 1;
}

/* attach(state): opens Albedo in it, on the caller's registry. */
static int attach(lua_State *L) {
  alb_error error;
  if (alb_lua_open(check_state(L), alb_lua_registry(L), &error) != ALB_OK)
    return luaL_error(L, "%s", error.message);
  return 0;
}

/* call(state, name): calls one of its global functions. */
static int call(lua_State *L) {
  lua_State *state = check_state(L);
  lua_getglobal(state, luaL_checkstring(L, 2));
  if (lua_pcall(state, 0, 0, 0) != LUA_OK) return luaL_error(L, "%s", lua_tostring(state, -1));
  return 0;
}

int luaopen_states(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"new", new_state}, {"attach", attach}, {"call", call}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
