/* The module "jail": runs a chunk in a bare Lua state, or in a jail with some kind of budget. */
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#include "bind/mods/jail/jail.h"

typedef struct subject {
  alb_guard *guard;
  alb_jail *jail; /* NULL for a bare state */
  lua_State *L;
} subject;

/* open(kind, source) gives a subject, with the compiled chunk on its stack. */
static int open_subject(lua_State *L) {
  static const char *const kinds[] = {"bare", "none", "time", "instructions", NULL};
  static const alb_jail_limits limits[] = {{0}, {.seconds = -1}, {0}, {.instructions = 1000000000}};
  int kind = luaL_checkoption(L, 1, NULL, kinds);
  const char *source = luaL_checkstring(L, 2);
  subject *made = memset(lua_newuserdatauv(L, sizeof *made, 0), 0, sizeof *made);
  alb_memory memory = alb_memory_from(NULL, NULL);
  alb_error error;
  made->guard = kind ? alb_guard_create(&memory) : NULL;
  if (kind && alb_jail_open(made->guard, &limits[kind], NULL, &made->jail, &error) != ALB_OK)
    return luaL_error(L, "%s", error.message);
  made->L = kind ? alb_jail_state(made->jail) : luaL_newstate();
  if (!kind) luaL_openlibs(made->L);
  if (luaL_loadstring(made->L, source)) return luaL_error(L, "%s", lua_tostring(made->L, -1));
  return 1;
}

static int call(lua_State *L) {
  const subject *self = lua_touserdata(L, 1);
  for (lua_Integer count = luaL_checkinteger(L, 2); count > 0; count--) {
    lua_pushvalue(self->L, 1);
    if (!self->jail && lua_pcall(self->L, 0, 0, 0) != LUA_OK)
      return luaL_error(L, "%s", lua_tostring(self->L, -1));
    if (self->jail && !alb_jail_call(self->jail, 0, 0))
      return luaL_error(L, "%s", alb_jail_failed(self->jail)->message);
  }
  return 0;
}

static int close_subject(lua_State *L) {
  const subject *self = lua_touserdata(L, 1);
  if (!self->jail) lua_close(self->L);
  alb_jail_close(self->jail);
  alb_guard_destroy(self->guard);
  return 0;
}

int luaopen_jail(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"open", open_subject}, {"call", call}, {"close", close_subject}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
