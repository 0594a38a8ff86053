/* The two ways in which `require` comes by a module: the host registered it, or a library that
   `albedo build` made brings it. */
#include "bind/api/api.h"
#include "reflect/os/lookup.h"

static int load_registered(lua_State *L) {
  if (!alb_push_module(L, alb_own_context(L), luaL_checkstring(L, 1))) lua_pushnil(L);
  return 1;
}

static int search_registry(lua_State *L) {
  context *ctx = alb_own_context(L);
  const char *name = luaL_checkstring(L, 1);
  if (!alb_find_module(ctx->registry, name)) {
    lua_pushfstring(L, "no module '%s' in Albedo's registry", name);
    return 1;
  }
  lua_pushlightuserdata(L, ctx);
  lua_pushcclosure(L, load_registered, 1);
  return 1;
}

/* Its argument is the descriptor. Its place in the list is made first, so that a module is never
   registered and then forgotten. */
static int load_module(lua_State *L) {
  context *ctx = alb_own_context(L);
  luaL_checktype(L, 1, LUA_TLIGHTUSERDATA);
  const alb_module_desc *desc = lua_touserdata(L, 1);
  alb_push_table(L, ctx, TABLE_LOADED);
  lua_Integer place = (lua_Integer)lua_rawlen(L, -1) + 1;
  lua_pushboolean(L, false);
  lua_rawseti(L, -2, place);
  alb_prefer_dependencies(desc);
  alb_error error;
  if (alb_register(ctx->registry, desc, &error) != ALB_OK) alb_raise_error(L, &error);
  lua_pushlightuserdata(L, (void *)alb_find_module(ctx->registry, desc->name));
  lua_rawseti(L, -2, place);
  return alb_push_module(L, ctx, desc->name);
}

/* After package.preload, and before files: a script called game.lua can require "game". */
static void add_searcher(lua_State *L, context *ctx) {
  int top = lua_gettop(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  if (lua_getfield(L, -1, "package") == LUA_TTABLE &&
      lua_getfield(L, -1, "searchers") == LUA_TTABLE) {
    lua_pushlightuserdata(L, ctx);
    lua_pushcclosure(L, search_registry, 1);
    lua_Integer count = (lua_Integer)lua_rawlen(L, -2);
    for (lua_Integer i = count + 1; i > 2; i--) {
      lua_rawgeti(L, -2, i - 1);
      lua_rawseti(L, -3, i);
    }
    lua_rawseti(L, -2, count ? 2 : 1);
  }
  lua_settop(L, top);
}

void alb_open_modules(lua_State *L, context *ctx) {
  lua_pushlightuserdata(L, ctx);
  lua_pushcclosure(L, load_module, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, "albedo.load_module");
  add_searcher(L, ctx);
}
