/* The metamethods of arrays, sequences and maps. Scripts count from 1. */
#include "bind/meta/meta.h"

_Noreturn static void bad_index(lua_State *L, const object *array, size_t count) {
  char name[ALB_SPELLING_SIZE], given[ALB_SPELLING_SIZE];
  int is_integer = 0;
  lua_Integer index = lua_type(L, 2) == LUA_TNUMBER ? lua_tointegerx(L, 2, &is_integer) : 0;
  alb_array_name(array, name);
  if (lua_isstring(L, 2) && !is_integer)
    alb_raise(L, "%s: expected an integer index, got '%.80s'", name, luaL_tolstring(L, 2, NULL));
  if (!is_integer)
    alb_raise(L, "%s: expected an integer index, got %s", name, alb_value_name(L, 2, given));
  if (array->flags & FLAG_UNSIZED)
    alb_raise(L,
              "%s: index %lld is out of range: its length is unknown (annotate it with "
              "len(...), or use albedo.cast)",
              name, (long long)index);
  if (!count) alb_raise(L, "%s: index %lld is out of range (it is empty)", name, (long long)index);
  alb_raise(L, "%s: index %lld is out of range (1 to %zu)", name, (long long)index, count);
}

/* From 0; SIZE_MAX for anything that is no index. */
static size_t to_index(lua_State *L) {
  lua_Integer index = lua_type(L, 2) == LUA_TNUMBER ? lua_tointeger(L, 2) : 0;
  return index > 0 ? (size_t)index - 1 : SIZE_MAX;
}

static size_t to_position(lua_State *L, const object *array, size_t count) {
  const alb_type *keys = alb_index_type(array);
  char name[ALB_SPELLING_SIZE];
  return keys ? alb_to_position(L, 2, keys, count, alb_array_name(array, name)) : to_index(L);
}

/* Reading just past the end gives nil, for ipairs, unless nobody knows where the end is. */
static ALB_NOINLINE int index_slowly(lua_State *L, object *array) {
  if (is_map(array)) return alb_index_map(L);
  span elements = alb_require_span(L, array);
  size_t index = to_position(L, array, elements.count);
  const alb_type *element = extension(array)->element;
  if (index > elements.count || (index == elements.count && (array->flags & FLAG_UNSIZED)))
    bad_index(L, array, elements.count);
  if (index == elements.count)
    lua_pushnil(L);
  else if (is_number(element))
    alb_push_scalar(L, element, alb_element(array, elements, index));
  else
    alb_push_element(L, 1, index);
  return 1;
}

/* The hot path, for a struct that the script has had before in this cycle of the collector. */
static int index_array(lua_State *L) {
  object *array = lua_touserdata(L, 1);
  const alb_field *via = extension(array)->via;
  span elements;
  if ((via && (via->key || via->index)) || !is_aggregate(extension(array)->element) ||
      !lua_isinteger(L, 2) || !alb_span(array, &elements))
    return index_slowly(L, array);
  lua_Integer index = lua_tointeger(L, 2);
  if ((lua_Unsigned)index - 1 >= elements.count ||
      lua_getiuservalue(L, 1, USER_ELEMENTS) != LUA_TTABLE)
    return index_slowly(L, array);
  lua_rawgeti(L, -1, index);
  const object *view = lua_touserdata(L, -1);
  bool is_ready = view && !(view->flags & FLAG_DEAD) &&
                  extension(view)->used_in == array->class->ctx->keeping.cycle;
  return is_ready ? 1 : index_slowly(L, array);
}

/* As with a table, nil in the last place removes it: table.insert and table.remove rely on that. */
static int newindex_array(lua_State *L) {
  object *array = lua_touserdata(L, 1);
  if (is_map(array)) return alb_newindex_map(L);
  if (alb_newindex_live(L)) return 0;
  size_t count = alb_require_span(L, array).count, index = to_position(L, array, count);
  bool resizes = (index == count || lua_isnil(L, 3)) && alb_can_resize(array, !lua_isnil(L, 3));
  if (resizes && lua_isnil(L, 3) && (index == count || (!count && index == SIZE_MAX))) return 0;
  if (index > count || (index == count && !resizes)) bad_index(L, array, count);
  error_path where = alb_element_path(array, index);
  const alb_type *keys = alb_index_type(array);
  const alb_field *named = keys ? alb_enumerator(keys, (int64_t)index) : NULL;
  if (named) where.key = named->name;
  bool removes = resizes && index + 1 == count && lua_isnil(L, 3);
  (index == count || removes ? alb_require_mutable : alb_require_writable)(L, array, &where);
  if (index == count)
    alb_append(L, 1, 3, &where);
  else if (removes)
    alb_resize(L, 1, index);
  else
    alb_store(L, (target){.at = {1, index * where.type->size}}, 3, &where);
  return 0;
}

static int length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)alb_require_span(L, lua_touserdata(L, 1)).count);
  return 1;
}

/* Its upvalues are the array and how many elements it has given. */
static int next_element(lua_State *L) {
  lua_settop(L, 0);
  lua_pushvalue(L, lua_upvalueindex(1));
  object *array = alb_to_object(L, 1);
  if (!array) return 0;
  const alb_type *keys = alb_index_type(array);
  size_t count = alb_require_span(L, array).count;
  size_t index = alb_next_position(keys, (size_t)lua_tointeger(L, lua_upvalueindex(2)), count);
  if (index >= count) return 0;
  lua_pushinteger(L, (lua_Integer)index + 1);
  lua_replace(L, lua_upvalueindex(2));
  lua_pushinteger(L, (lua_Integer)index + !keys);
  alb_push_element(L, 1, index);
  return 2;
}

static int pairs_array(lua_State *L) {
  object *array = lua_touserdata(L, 1);
  if (is_map(array)) return alb_pairs_map(L);
  alb_require(L, array);
  lua_settop(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_element, 2);
  return 1;
}

void alb_set_array_metamethods(lua_State *L) {
  static const luaL_Reg functions[] = {{"__index", index_array},
                                       {"__newindex", newindex_array},
                                       {"__len", length},
                                       {"__pairs", pairs_array},
                                       {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
