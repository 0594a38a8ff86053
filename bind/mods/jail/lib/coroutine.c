/* `coroutine`. The jail must know which one runs, and no coroutine may outlast a failure. */
#include "bind/mods/jail/internal.h"

static const char too_deep[] = "C stack overflow";

static lua_State *check_coroutine(lua_State *L) {
  luaL_argexpected(L, lua_isthread(L, 1), 1, "thread");
  return lua_tothread(L, 1);
}

/* The main thread has no frame while the host resumes a coroutine, yet it is not suspended. */
static bool is_active(const alb_jail *jail, lua_State *coroutine) {
  lua_Debug frame;
  return coroutine == jail->main ||
         (lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame));
}

static int refuse(lua_State *L, const char *reason) {
  lua_pushstring(L, reason);
  return -1;
}

/* Moves the arguments over, and the results back. Gives their count, or -1 with the error on top.
 */
static int switch_to(lua_State *L, lua_State *coroutine, int arguments) {
  alb_jail *jail = alb_jail_of(L);
  alb_jail_entry entry;
  int results;
  spend(L, jail, CALL_WORK + (size_t)arguments);
  if (coroutine == jail->main) return refuse(L, "cannot resume non-suspended coroutine");
  if (!lua_checkstack(coroutine, arguments)) return refuse(L, "too many arguments to resume");
  if (!alb_jail_descend(jail, coroutine, &entry)) return refuse(L, too_deep);
  lua_xmove(L, coroutine, arguments);
  int status = lua_resume(coroutine, L, arguments, &results);
  if (status == LUA_ERRMEM) alb_jail_must_stop(jail); /* while its frames can be seen */
  alb_jail_ascend(&entry);
  spend(L, jail, status > LUA_YIELD ? 0 : (size_t)results);
  if (status > LUA_YIELD) {
    lua_xmove(coroutine, L, 1);
    return -1;
  }
  if (!lua_checkstack(L, results + 1)) {
    lua_pop(coroutine, results);
    return refuse(L, "too many results to resume");
  }
  lua_xmove(coroutine, L, results);
  return results;
}

/* Runs its pending __close handlers. False, with the error on top, if it or they raised one. */
static bool reset(lua_State *L, lua_State *coroutine) {
  alb_jail *jail = alb_jail_of(L);
  alb_jail_entry entry;
  spend(L, jail, CALL_WORK);
  if (!alb_jail_descend(jail, coroutine, &entry)) return luaL_error(L, too_deep);
  int status = lua_resetthread(coroutine);
  alb_jail_ascend(&entry);
  spend(L, jail, 0);
  if (status != LUA_OK) lua_xmove(coroutine, L, 1);
  return status == LUA_OK;
}

static int create(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  spend(L, alb_jail_of(L), HOOK_STEP); /* it may end before its first count */
  lua_State *coroutine = lua_newthread(L);
  lua_pushvalue(L, 1);
  lua_xmove(L, coroutine, 1);
  return 1;
}

static int resume(lua_State *L) {
  int results = switch_to(L, check_coroutine(L), lua_gettop(L) - 1);
  lua_pushboolean(L, results >= 0);
  lua_replace(L, 1);
  if (results >= 0) return results + 1;
  lua_insert(L, 2);
  lua_settop(L, 2);
  return 2;
}

static int resume_wrapped(lua_State *L) {
  lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
  int results = switch_to(L, coroutine, lua_gettop(L));
  if (results >= 0) return results;
  if (lua_status(coroutine) > LUA_YIELD) reset(L, coroutine);
  if (lua_type(L, -1) == LUA_TSTRING) {
    luaL_where(L, 1);
    lua_insert(L, -2);
    lua_concat(L, 2);
  }
  return lua_error(L);
}

static int wrap(lua_State *L) {
  create(L);
  lua_pushcclosure(L, resume_wrapped, 1);
  return 1;
}

static int close_coroutine(lua_State *L) {
  lua_State *coroutine = check_coroutine(L);
  if (is_active(alb_jail_of(L), coroutine))
    return luaL_error(L, "cannot close a %s coroutine", coroutine == L ? "running" : "normal");
  lua_settop(L, 1);
  lua_pushboolean(L, reset(L, coroutine));
  lua_replace(L, 1);
  return lua_gettop(L);
}

void alb_jail_open_coroutine(lua_State *L) {
  static const luaL_Reg functions[] = {{"close", close_coroutine},
                                       {"create", create},
                                       {"resume", resume},
                                       {"wrap", wrap},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
