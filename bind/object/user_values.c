/* A userdata's user values are counted when it is made, but a native reload may give its type more
   fields, and a small view may come to need an anchor table. Those that it has no room for go in a
   table of its own. */
#include "bind/object/object.h"

/* Pushes the object's table, or nil. */
static bool push_outgrown(lua_State *L, int index, bool make) {
  alb_push_table(L, ((object *)lua_touserdata(L, index))->class->ctx, TABLE_OUTGROWN);
  lua_pushvalue(L, index);
  if (lua_rawget(L, -2) == LUA_TNIL && make) {
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, index);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
  }
  lua_remove(L, -2);
  return !lua_isnil(L, -1);
}

int alb_get_user_value(lua_State *L, int index, int n) {
  int type = lua_getiuservalue(L, index, n);
  if (type != LUA_TNONE) return type;
  lua_pop(L, 1);
  const object *o = lua_touserdata(L, index);
  if (n > o->class->user_values && !(n == USER_ANCHOR_TABLE && (o->flags & FLAG_EXTENDED))) {
    lua_pushnil(L);
    return LUA_TNONE;
  }
  if (!push_outgrown(L, lua_absindex(L, index), false)) return LUA_TNIL;
  type = lua_rawgeti(L, -1, n);
  lua_remove(L, -2);
  return type;
}

void alb_copy_to_user_value(lua_State *L, int index, int n) {
  ALB_ASSERT(index > 0);
  lua_pushvalue(L, -1);
  if (lua_setiuservalue(L, index, n)) return;
  if (push_outgrown(L, index, !lua_isnil(L, -1))) {
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, n);
  }
  lua_pop(L, 1);
}

void alb_set_user_value(lua_State *L, int index, int n) {
  alb_copy_to_user_value(L, lua_absindex(L, index), n);
  lua_pop(L, 1);
}
