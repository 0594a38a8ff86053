/* Conventional hand-written glue: luaL_checkudata for types, and strcmp for keys.
   It checks neither ranges nor whether a host's object still lives. */
#include <lauxlib.h>
#include <lua.h>
#include <string.h>

#include "../host.h"

/* Every userdata starts with its object's address. A value's object follows it. */
static void *check(lua_State *L, int index, const char *type) {
  return *(void **)luaL_checkudata(L, index, type);
}

static void *push_value(lua_State *L, const char *type, size_t size) {
  void **box = lua_newuserdatauv(L, sizeof *box + size, 0);
  *box = memset(box + 1, 0, size);
  luaL_setmetatable(L, type);
  return *box;
}

static int push_body(lua_State *L, Body *body) {
  *(void **)lua_newuserdatauv(L, sizeof(void *), 0) = body;
  luaL_setmetatable(L, "Body");
  return 1;
}

/* The view keeps its owner, the first argument, alive. */
static int push_member(lua_State *L, Vec3 *member) {
  *(void **)lua_newuserdatauv(L, sizeof(void *), 1) = member;
  luaL_setmetatable(L, "Vec3");
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  return 1;
}

static int no_field(lua_State *L, const char *key) { return luaL_error(L, "no field '%s'", key); }

static int vec3_index(lua_State *L) {
  const Vec3 *v = check(L, 1, "Vec3");
  const char *key = luaL_checkstring(L, 2);
  if (!strcmp(key, "x"))
    lua_pushnumber(L, v->x);
  else if (!strcmp(key, "y"))
    lua_pushnumber(L, v->y);
  else if (!strcmp(key, "z"))
    lua_pushnumber(L, v->z);
  else
    return no_field(L, key);
  return 1;
}

static int vec3_newindex(lua_State *L) {
  Vec3 *v = check(L, 1, "Vec3");
  const char *key = luaL_checkstring(L, 2);
  if (!strcmp(key, "x"))
    v->x = (float)luaL_checknumber(L, 3);
  else if (!strcmp(key, "y"))
    v->y = (float)luaL_checknumber(L, 3);
  else if (!strcmp(key, "z"))
    v->z = (float)luaL_checknumber(L, 3);
  else
    return no_field(L, key);
  return 0;
}

static int call_push(lua_State *L) {
  body_push(check(L, 1, "Body"), (float)luaL_checknumber(L, 2));
  return 0;
}

static int body_index(lua_State *L) {
  Body *b = check(L, 1, "Body");
  const char *key = luaL_checkstring(L, 2);
  if (!strcmp(key, "pos"))
    push_member(L, &b->pos);
  else if (!strcmp(key, "vel"))
    push_member(L, &b->vel);
  else if (!strcmp(key, "id"))
    lua_pushinteger(L, b->id);
  else if (!strcmp(key, "flags"))
    lua_pushinteger(L, b->flags);
  else if (!strcmp(key, "friction"))
    lua_pushnumber(L, b->friction);
  else if (!strcmp(key, "restitution"))
    lua_pushnumber(L, b->restitution);
  else if (!strcmp(key, "drag"))
    lua_pushnumber(L, b->drag);
  else if (!strcmp(key, "mass"))
    lua_pushnumber(L, b->mass);
  else if (!strcmp(key, "push"))
    lua_pushcfunction(L, call_push);
  else
    return no_field(L, key);
  return 1;
}

static int body_newindex(lua_State *L) {
  Body *b = check(L, 1, "Body");
  const char *key = luaL_checkstring(L, 2);
  if (!strcmp(key, "pos"))
    b->pos = *(Vec3 *)check(L, 3, "Vec3");
  else if (!strcmp(key, "vel"))
    b->vel = *(Vec3 *)check(L, 3, "Vec3");
  else if (!strcmp(key, "id"))
    b->id = (int)luaL_checkinteger(L, 3);
  else if (!strcmp(key, "flags"))
    b->flags = (int)luaL_checkinteger(L, 3);
  else if (!strcmp(key, "friction"))
    b->friction = (float)luaL_checknumber(L, 3);
  else if (!strcmp(key, "restitution"))
    b->restitution = (float)luaL_checknumber(L, 3);
  else if (!strcmp(key, "drag"))
    b->drag = (float)luaL_checknumber(L, 3);
  else if (!strcmp(key, "mass"))
    b->mass = (float)luaL_checknumber(L, 3);
  else
    return no_field(L, key);
  return 0;
}

static int new_vec3(lua_State *L) {
  push_value(L, "Vec3", sizeof(Vec3));
  return 1;
}

static int new_body(lua_State *L) {
  push_value(L, "Body", sizeof(Body));
  return 1;
}

static int call_add(lua_State *L) {
  lua_pushnumber(L, add(luaL_checknumber(L, 1), luaL_checknumber(L, 2)));
  return 1;
}

static int call_vec3_add(lua_State *L) {
  Vec3 sum = vec3_add(*(Vec3 *)check(L, 1, "Vec3"), *(Vec3 *)check(L, 2, "Vec3"));
  *(Vec3 *)push_value(L, "Vec3", sizeof sum) = sum;
  return 1;
}

static int call_host_next(lua_State *L) { return push_body(L, host_next()); }

/* The state whose first argument is the running callback. */
static lua_State *caller;

/* Protected, so that no error unwinds through the host. A failure is reported, and gives zero. */
static void run_callback(int results) {
  if (lua_pcall(caller, 1, results, 0) == LUA_OK) return;
  lua_warning(caller, luaL_tolstring(caller, -1, NULL), 0);
  lua_pop(caller, 2);
  if (results) lua_pushnumber(caller, 0);
}

static double step(double value) {
  lua_pushvalue(caller, 1);
  lua_pushnumber(caller, value);
  run_callback(1);
  double result = lua_tonumber(caller, -1);
  lua_pop(caller, 1);
  return result;
}

static void visit(Body *body) {
  lua_pushvalue(caller, 1);
  push_body(caller, body);
  run_callback(0);
}

/* Takes the callback, and returns how many times it is to run. */
static int begin_callbacks(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  caller = L;
  return (int)luaL_checkinteger(L, 2);
}

static int call_host_repeat(lua_State *L) {
  lua_pushnumber(L, host_repeat(step, begin_callbacks(L)));
  return 1;
}

static int call_host_visit(lua_State *L) {
  host_visit(visit, begin_callbacks(L));
  return 0;
}

static void define(lua_State *L, const char *type, lua_CFunction index, lua_CFunction newindex) {
  const luaL_Reg metamethods[] = {{"__index", index}, {"__newindex", newindex}, {NULL, NULL}};
  luaL_newmetatable(L, type);
  luaL_setfuncs(L, metamethods, 0);
  lua_pop(L, 1);
}

int luaopen_hand(lua_State *L) {
  static const luaL_Reg functions[] = {{"Vec3", new_vec3},
                                       {"Body", new_body},
                                       {"add", call_add},
                                       {"vec3_add", call_vec3_add},
                                       {"host_next", call_host_next},
                                       {"host_repeat", call_host_repeat},
                                       {"host_visit", call_host_visit},
                                       {NULL, NULL}};
  define(L, "Vec3", vec3_index, vec3_newindex);
  define(L, "Body", body_index, body_newindex);
  luaL_newlib(L, functions);
  return 1;
}
