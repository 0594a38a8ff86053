/* Macros such as `#define OPTIONS_INIT { 1, 8 }`. Each is a table that has no type until it fills a
   struct. It then follows C's rules, where 0 may stand for a pointer, `false` or a whole struct. */
#include "bind/convert/convert.h"

#define INITIALIZER "albedo.initializer" /* the name of its metatable */

static void push_list(lua_State *L) {
  lua_newtable(L);
  luaL_newmetatable(L, INITIALIZER);
  lua_setmetatable(L, -2);
}

/* `.size.x = 1, .size.y = 2` names one list twice. */
static void push_inner_list(lua_State *L, const char *key) {
  if (key && lua_getfield(L, -1, key) == LUA_TTABLE) return;
  lua_pop(L, key != NULL);
  push_list(L);
}

/* Fills the table on top, and gives the item that ends its list. */
static const alb_item_desc *add_items(lua_State *L, const alb_item_desc *item) {
  alb_need_stack(L, LUA_MINSTACK);
  for (; item->kind != ALB_ITEM_END; item++) {
    const char *key = item->key;
    switch (item->kind) {
    case ALB_ITEM_INTEGER: lua_pushinteger(L, item->integer); break;
    case ALB_ITEM_REAL: lua_pushnumber(L, item->real); break;
    case ALB_ITEM_TEXT: lua_pushlstring(L, item->pointer, item->length); break;
    case ALB_ITEM_POINTER: lua_pushlightuserdata(L, (void *)item->pointer); break;
    default: push_inner_list(L, key); item = add_items(L, item + 1);
    }
    if (key)
      lua_setfield(L, -2, key);
    else
      lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return item;
}

void alb_push_initializer(lua_State *L, const alb_item_desc *items) {
  push_list(L);
  add_items(L, items);
}

static bool is_initializer(lua_State *L, int index) {
  if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
  luaL_getmetatable(L, INITIALIZER);
  bool is_marked = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return is_marked;
}

static bool is_zero(lua_State *L, int index) {
  return lua_isinteger(L, index) ? !lua_tointeger(L, index)
                                 : lua_islightuserdata(L, index) && !lua_touserdata(L, index);
}

/* Turns the value on top into what a script would write for this type. */
static void adapt(lua_State *L, const alb_type *type) {
  if (type->kind == ALB_KIND_BOOL && lua_isinteger(L, -1))
    lua_pushboolean(L, !is_zero(L, -1));
  else if (type->kind == ALB_KIND_POINTER && is_zero(L, -1))
    lua_pushlightuserdata(L, NULL);
  else if (type->kind == ALB_KIND_UINT && type->size < sizeof(int64_t) && lua_isinteger(L, -1))
    lua_pushinteger(L, lua_tointeger(L, -1) & ((INT64_C(1) << 8 * type->size) - 1));
  else if (is_aggregate(type) && is_zero(L, -1))
    lua_newtable(L);
  else
    return;
  lua_replace(L, -2);
}

/* Pops the value into `result`. A new struct is zero already, unless a hook has filled it. */
static void set_field(lua_State *L, int result, const alb_type *type, const alb_field *field) {
  if (is_zero(L, -1) && (!(type->traits & ALB_TRAIT_INIT) || alb_is_protected(field))) {
    lua_pop(L, 1);
    lua_pushnil(L);
  }
  adapt(L, field->type);
  lua_setfield(L, result, field->name);
}

/* A base is one member here, as it is in C. A union takes a value for its first member only. Where
   an anonymous union ends is not known, so only zeros may follow it. */
static void name_positions(lua_State *L, int table, int result, const error_path *where) {
  const alb_type *type = where->type;
  size_t count = lua_rawlen(L, table), used = 0, end = 0;
  bool follows_union = false;
  for (const alb_field *field = type->fields; used < count && field < type->fields + type->count;
       field++) {
    bool is_covered = (field->roles & ALB_ROLE_OVERLAPS) && alb_first_bit(field) < end;
    if (alb_end_bit(field) > end) end = alb_end_bit(field);
    follows_union |= is_covered;
    if (is_covered) continue;
    lua_rawgeti(L, table, (lua_Integer)++used);
    if (follows_union && !is_zero(L, -1))
      alb_raise_at(L, where, "a list cannot fill '%s', which follows a union's members",
                   field->name);
    if (type->partial && !is_zero(L, -1))
      alb_raise_at(L, where, "%s has skipped fields, so a list cannot fill it", type->name);
    if (is_aggregate(field->type) && used < count && is_zero(L, -1))
      alb_raise_at(L, where, "the initializer has no braces around '%s'", field->name);
    set_field(L, result, type, field);
  }
  if (used < count) alb_raise_at(L, where, "expected at most %zu values, got %zu", used, count);
}

/* Names come last, so a script may change a field of a list that it was given by position. */
static void copy_names(lua_State *L, int table, int result, const alb_type *type) {
  lua_Unsigned count = lua_rawlen(L, table);
  for (lua_pushnil(L); lua_next(L, table);) {
    if (lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < count) {
      lua_pop(L, 1);
      continue;
    }
    const alb_field *field = lua_type(L, -2) == LUA_TSTRING && alb_is_record(type)
                                 ? alb_find_field(type, lua_tostring(L, -2))
                                 : NULL;
    if (field) {
      set_field(L, result, type, field);
      continue;
    }
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, result);
  }
}

static void copy_elements(lua_State *L, int table, int result, const alb_type *array) {
  size_t count = lua_rawlen(L, table);
  lua_rawgeti(L, table, 1);
  if (count == 1 && is_zero(L, -1)) count = 0; /* `{0}` suits any element, even an enum with no 0 */
  lua_pop(L, 1);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, table, (lua_Integer)i + 1);
    adapt(L, array->target);
    lua_rawseti(L, result, (lua_Integer)i + 1);
  }
}

int alb_plain_table(lua_State *L, int table, const error_path *where) {
  alb_need_stack(L, LUA_MINSTACK);
  if (!is_initializer(L, table)) return table;
  lua_newtable(L);
  int result = lua_gettop(L);
  if (alb_is_record(where->type))
    name_positions(L, table, result, where);
  else
    copy_elements(L, table, result, where->type);
  copy_names(L, table, result, where->type);
  return result;
}
