/* Jails with a few functions, as a game would give them. */
#ifndef TESTS_UNIT_JAIL_MOD_H
#define TESTS_UNIT_JAIL_MOD_H

#include <time.h>
#include <unistd.h>

#include "jail_support.h"

static const alb_jail_limits unlimited = {.seconds = -1};
static const alb_jail_limits tight[] = {{.seconds = 0.03}, {.instructions = 20000}};

static inline void assert_failure(alb_jail *jail, alb_jail_fault kind, int line, const char *part) {
  const alb_jail_failure *failure = alb_jail_failed(jail);
  assert_non_null(failure);
  assert_contains(failure->message, part);
  assert_int_equal(failure->kind, kind);
  assert_int_equal(failure->line, line);
}

static inline double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline int work(lua_State *L) {
  for (double end = cpu_seconds() + luaL_checknumber(L, 1); cpu_seconds() < end;) continue;
  return 0;
}

static inline int nap(lua_State *L) {
  usleep((unsigned)(luaL_checknumber(L, 1) * 1e6));
  return 0;
}

/* As a game's function that sends an event to another mod. */
static inline int visit(lua_State *L) {
  lua_pushboolean(L, run_in(lua_touserdata(L, 1), luaL_checkstring(L, 2)));
  return 1;
}

static inline int claim(lua_State *L) {
  alb_jail_claim_growth(L, (size_t)luaL_checkinteger(L, 1), (size_t)luaL_checkinteger(L, 2));
  return 0;
}

static inline int try_to_enter(lua_State *L) {
  lua_pushboolean(L, run_in(alb_jail_of(L), "while true do end"));
  lua_setglobal(L, "entered");
  return 0;
}

/* A userdata of so many bytes, whose finalizer calls into the jail. */
static inline int new_resource(lua_State *L) {
  lua_newuserdatauv(L, (size_t)luaL_checkinteger(L, 1), 0);
  luaL_setmetatable(L, "resource");
  return 1;
}

static inline void introduce(alb_jail *jail, const char *name, alb_jail *other) {
  lua_pushlightuserdata(alb_jail_state(jail), other);
  lua_setglobal(alb_jail_state(jail), name);
}

static inline alb_jail *open_mod(alb_jail_limits limits) {
  static const luaL_Reg functions[] = {
      {"work", work}, {"nap", nap}, {"visit", visit}, {"claim", claim}, {"resource", new_resource},
      {NULL, NULL}};
  alb_jail *jail = open_jail(limits);
  lua_State *L = alb_jail_state(jail);
  lua_pushglobaltable(L);
  luaL_setfuncs(L, functions, 0);
  luaL_newmetatable(L, "resource");
  lua_pushcfunction(L, try_to_enter);
  lua_setfield(L, -2, "__gc");
  lua_settop(L, 0);
  introduce(jail, "me", jail);
  return jail;
}

#endif
