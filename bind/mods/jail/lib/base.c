/* Opens the allowed libraries, and guards the basic functions. */
#include "bind/mods/jail/internal.h"

enum { COLLECTIONS_PER_BUDGET = 16 };

void alb_jail_wrap(lua_State *L, const char *name, lua_CFunction wrapper) {
  lua_getfield(L, -1, name);
  lua_pushcclosure(L, wrapper, 1);
  lua_setfield(L, -2, name);
}

void alb_jail_remove(lua_State *L, const char *name) {
  lua_pushnil(L);
  lua_setfield(L, -2, name);
}

int alb_jail_counts_arguments(lua_State *L) {
  spend(L, alb_jail_of(L), (size_t)lua_gettop(L));
  return call_stock(L);
}

/* A failure is not for the mod to catch. In a coroutine it leaves by yielding, never to come back:
   lua_sethook on the watchdog's thread can take this frame for the Lua function that had its place
   just before, and so spoil the message handler that Lua has now restored from it. */
static int finish_protected(lua_State *L, int status, lua_KContext kept) {
  alb_jail *jail = alb_jail_of(L);
  if (!ALB_LIKELY(!PEEK(jail->alerts)) && alb_jail_must_stop(jail)) {
    if (lua_isyieldable(L)) return lua_yield(L, 0);
    alb_jail_unwind(L);
  }
  if (status > LUA_YIELD) {
    lua_pushboolean(L, false);
    lua_replace(L, (int)kept + 1);
  }
  return lua_gettop(L) - (int)kept;
}

static int protected_call(lua_State *L) {
  luaL_checkany(L, 1);
  lua_pushboolean(L, true);
  lua_insert(L, 1);
  return finish_protected(L, lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, 0, finish_protected),
                          0);
}

/* No hook runs in the handler of an error that a hook has raised, so the mod's must not either. */
static int call_handler(lua_State *L) {
  if (alb_jail_must_stop(alb_jail_of(L))) return 1;
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

static int handled_call(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, call_handler, 1);
  lua_insert(L, 1);
  lua_copy(L, 2, 3);
  lua_pushboolean(L, true);
  lua_replace(L, 2);
  return finish_protected(L, lua_pcallk(L, lua_gettop(L) - 3, LUA_MULTRET, 1, 1, finish_protected),
                          1);
}

/* Any value marks the table for finalizing, and could be changed for a function later. */
static int set_metatable(lua_State *L) {
  if (lua_istable(L, 2)) {
    lua_pushvalue(L, lua_upvalueindex(2));
    luaL_argcheck(L, lua_rawget(L, 2) == LUA_TNIL, 2, "a mod cannot use __gc");
    lua_pop(L, 1);
  }
  return call_stock(L);
}

/* How long a collection takes differs between runs, so it has a fixed price. */
static int collect_garbage(lua_State *L) {
  enum { COLLECT, STEP, COUNT, IS_RUNNING };
  static const char *const allowed[] = {"collect", "step", "count", "isrunning", NULL};
  alb_jail *jail = alb_jail_of(L);
  int option = luaL_checkoption(L, 1, "collect", allowed);
  if (option >= COUNT) return call_stock(L);
  spend(L, jail, (size_t)jail->instruction_budget / COLLECTIONS_PER_BUDGET);
  if (option == COLLECT || !is_lockstep(jail)) return call_stock(L);
  lua_gc(L, LUA_GCCOLLECT);
  lua_pushboolean(L, true);
  return 1;
}

static void open_base(lua_State *L) {
  static const luaL_Reg functions[] = {{"load", alb_jail_load_function},
                                       {"pcall", protected_call},
                                       {"xpcall", handled_call},
                                       {NULL, NULL}};
  static const char *const removed[] = {"dofile", "loadfile", "print", "warn"};
  for (size_t i = 0; i < sizeof removed / sizeof *removed; i++) alb_jail_remove(L, removed[i]);
  luaL_setfuncs(L, functions, 0);
  alb_jail_wrap(L, "collectgarbage", collect_garbage);
  lua_getfield(L, -1, "setmetatable");
  lua_pushliteral(L, "__gc");
  lua_pushcclosure(L, set_metatable, 2);
  lua_setfield(L, -2, "setmetatable");
  if (!is_lockstep(alb_jail_of(L))) return;
  alb_jail_wrap(L, "rawequal", alb_jail_reads_arguments);
  alb_jail_wrap(L, "select", alb_jail_counts_arguments);
  alb_jail_wrap(L, "tonumber", alb_jail_reads_arguments);
  alb_jail_open_order(L);
}

int alb_jail_open_libraries(lua_State *L) {
  static const struct {
    const char *name;
    lua_CFunction open;
    void (*guard)(lua_State *L);
  } libraries[] = {{LUA_GNAME, luaopen_base, open_base},
                   {LUA_COLIBNAME, luaopen_coroutine, alb_jail_open_coroutine},
                   {LUA_MATHLIBNAME, luaopen_math, alb_jail_open_math},
                   {LUA_STRLIBNAME, luaopen_string, alb_jail_open_string},
                   {LUA_TABLIBNAME, luaopen_table, alb_jail_open_table},
                   {LUA_UTF8LIBNAME, luaopen_utf8, alb_jail_open_utf8}};
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].open, true);
    libraries[i].guard(L);
    lua_pop(L, 1);
  }
  if (alb_jail_of(L)->is_debugged) luaL_requiref(L, LUA_DBLIBNAME, luaopen_debug, true);
  return 0;
}
