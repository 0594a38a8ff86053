/* Walks all that a Lua state can reach, with no recursion, and lists what is Albedo's. */
#include "bind/reload/reload.h"

static bool has_metatable(lua_State *L, const context *ctx, context_table metatable) {
  if (!lua_getmetatable(L, -1)) return false;
  alb_push_table(L, ctx, metatable);
  bool has = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return has;
}

static void *list_userdata(lua_State *L, following *self) {
  object *o = alb_to_object(L, -1);
  self->ask->keep_tables(self->reload, lua_touserdata(L, -1), lua_rawlen(L, -1));
  if (o) {
    object_update *its = alb_follow_new(L, self, &self->objects, sizeof *its);
    *its = (object_update){o, .index = self->kept_count + 1};
    return its;
  }
  if (has_metatable(L, self->ctx, TABLE_LINK_META)) {
    link_update *its = alb_follow_new(L, self, &self->links, sizeof *its);
    its->link = lua_touserdata(L, -1);
    return its;
  }
  if (has_metatable(L, self->ctx, TABLE_HOLD_META)) {
    hold_update *its = alb_follow_new(L, self, &self->holds, sizeof *its);
    its->held = lua_touserdata(L, -1);
    return its;
  }
  const alb_type *type = alb_to_type(L, self->ctx, -1);
  if (type && type->kind == ALB_KIND_ARRAY)
    *(const alb_type **)alb_follow_new(L, self, &self->array_types, sizeof(alb_type *)) = type;
  return self;
}

static void list_function(lua_State *L, following *self) {
  call_plan *how = (call_plan *)alb_plan_of(L, -1);
  if (how && !how->function && how->address)
    ((pointer_update *)alb_follow_new(L, self, &self->pointers, sizeof(pointer_update)))->how = how;
}

/* Pops a value, and queues it if it is new and can lead to others. */
static void reach(lua_State *L, following *self) {
  int type = lua_type(L, -1);
  const void *address = type == LUA_TUSERDATA ? lua_touserdata(L, -1)
                        : type >= LUA_TTABLE  ? lua_topointer(L, -1)
                                              : NULL;
  if (type == LUA_TLIGHTUSERDATA)
    self->ask->keep_tables(self->reload, (void *[]){lua_touserdata(L, -1)}, sizeof(void *));
  if (!address || alb_update_of(self, address)) {
    lua_pop(L, 1);
    return;
  }
  if (type == LUA_TFUNCTION) list_function(L, self);
  alb_follow_note(L, self, address, type == LUA_TUSERDATA ? list_userdata(L, self) : self);
  alb_follow_keep(L, self);
}

static void reach_from(lua_State *L, following *self, lua_State *thread) {
  lua_xmove(thread, L, 1);
  reach(L, self);
}

/* Lua lists a call's temporaries with its locals, and its extra arguments under negative numbers.
 */
static void walk_thread(lua_State *L, following *self, lua_State *thread) {
  lua_Debug level;
  if (thread == L) return;
  if (!lua_checkstack(thread, 2)) alb_raise_memory(L);
  for (int i = lua_gettop(thread); i > 0; i--) {
    lua_pushvalue(thread, i);
    reach_from(L, self, thread);
  }
  for (int depth = 0; lua_getstack(thread, depth, &level); depth++) {
    lua_getinfo(thread, "f", &level);
    reach_from(L, self, thread);
    for (int n = 1; lua_getlocal(thread, &level, n); n++) reach_from(L, self, thread);
    for (int n = -1; lua_getlocal(thread, &level, n); n--) reach_from(L, self, thread);
  }
}

static void walk_value(lua_State *L, following *self) {
  int value = lua_gettop(L);
  if (lua_getmetatable(L, value)) reach(L, self);
  switch (lua_type(L, value)) {
  case LUA_TTABLE:
    for (lua_pushnil(L); lua_next(L, value);) {
      reach(L, self);
      lua_pushvalue(L, -1);
      reach(L, self);
    }
    break;
  case LUA_TFUNCTION:
    for (int n = 1; lua_getupvalue(L, value, n); n++) reach(L, self);
    break;
  case LUA_TUSERDATA:
    for (int n = 1; lua_getiuservalue(L, value, n) != LUA_TNONE; n++) reach(L, self);
    break;
  default: walk_thread(L, self, lua_tothread(L, value));
  }
  lua_settop(L, value - 1);
}

/* The metatables that all values of one basic type share. */
static void reach_shared_metatables(lua_State *L, following *self) {
  int top = lua_gettop(L);
  lua_pushnil(L);
  lua_pushboolean(L, false);
  lua_pushinteger(L, 0);
  lua_pushliteral(L, "");
  lua_pushlightuserdata(L, NULL);
  for (int i = lua_gettop(L); i > top; i--)
    if (lua_getmetatable(L, i)) reach(L, self);
  lua_settop(L, top);
}

void alb_walk_heap(lua_State *L, following *self) {
  lua_pushvalue(L, LUA_REGISTRYINDEX);
  reach(L, self);
  reach_shared_metatables(L, self);
  for (int done = 1; done <= self->kept_count; done++) {
    lua_rawgeti(L, 1, done);
    walk_value(L, self);
  }
}
