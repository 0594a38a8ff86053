/* A user's keyed container, used like a table: a missing key is nil, and nil removes. */
#include "bind/meta/meta.h"

int alb_index_map(lua_State *L) {
  object *map = lua_touserdata(L, 1);
  cell key = alb_to_key(L, map, 2);
  const void *value = alb_find_value(L, map, &key);
  if (!value)
    lua_pushnil(L);
  else if (is_number(extension(map)->element))
    alb_push_scalar(L, extension(map)->element, value);
  else if (is_array(alb_push_entry(L, 1, 2, &key)))
    alb_push_element(L, lua_gettop(L), 0);
  else
    alb_unwrap(L);
  return 1;
}

int alb_newindex_map(lua_State *L) {
  const object *map = lua_touserdata(L, 1);
  alb_set_entry(L, 1, 2, 3, &(error_path){.type = extension(map)->element, .object = map});
  return 0;
}

/* Its upvalues are the map, the keys that it had at first, and how many of them are done. So the
   loop may add and remove entries. */
static int next_entry(lua_State *L) {
  for (lua_Integer i = lua_tointeger(L, lua_upvalueindex(3)) + 1;; i++) {
    lua_settop(L, 0);
    if (lua_rawgeti(L, lua_upvalueindex(2), i) == LUA_TNIL) return 0;
    lua_pushinteger(L, i);
    lua_replace(L, lua_upvalueindex(3));
    lua_pushvalue(L, 1);
    if (lua_gettable(L, lua_upvalueindex(1)) != LUA_TNIL) return 2;
  }
}

int alb_pairs_map(lua_State *L) {
  lua_settop(L, 1);
  alb_push_map_keys(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_entry, 3);
  return 1;
}
