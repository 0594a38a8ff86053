/* The library includes Lua's headers only through this one. All of bind/ is written against the API
   of Lua 5.4, so whatever another version lacks or spells differently belongs here. */
#ifndef ALBEDO_BIND_OBJECT_LUA_COMPAT_H
#define ALBEDO_BIND_OBJECT_LUA_COMPAT_H

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdint.h>

#if LUA_VERSION_NUM != 504 && LUA_VERSION_NUM != 505
#error "Albedo needs Lua 5.4 or 5.5."
#elif LUA_MAXINTEGER != INT64_MAX || LUA_FLOAT_TYPE != LUA_FLOAT_DOUBLE
#error "Albedo needs a Lua whose numbers are 64-bit integers and doubles, as they are by default."
#endif

static inline lua_State *alb_new_lua_state(lua_Alloc allocate, void *context) {
#if LUA_VERSION_NUM == 504
  return lua_newstate(allocate, context);
#else
  lua_State *L = lua_newstate(allocate, context, luaL_makeseed(NULL));
  /* The heap then doubles between collections, as under 5.4. The default lets it grow further. */
  if (L) lua_gc(L, LUA_GCPARAM, LUA_GCPPAUSE, 200);
  return L;
#endif
}

/* Works as if so much had been allocated. With 0, it makes one basic step. */
static inline void alb_step_collector(lua_State *L, int kilobytes) {
#if LUA_VERSION_NUM == 504
  lua_gc(L, LUA_GCSTEP, kilobytes);
#else
  lua_gc(L, LUA_GCSTEP, (size_t)kilobytes * 1024);
#endif
}

static inline int alb_check_lua_version(lua_State *L) {
  luaL_checkversion(L);
  return 0;
}

/* Whether the Lua that runs differs from these headers, in its version or its number types. Ask
   first, since such a Lua misreads numbers and pseudo-indices. */
static inline bool alb_is_other_lua(lua_State *L) {
  if (lua_status(L) != LUA_OK || !lua_checkstack(L, 1)) return false;
  lua_pushcfunction(L, alb_check_lua_version);
  int status = lua_pcall(L, 0, 0, 0);
  if (status != LUA_OK) lua_pop(L, 1);
  return status == LUA_ERRRUN;
}

#define ALB_OTHER_LUA                                                                        \
  "Albedo was built for " LUA_VERSION " with 64-bit integers and doubles, but this Lua has " \
  "other number types or another version"

#endif
