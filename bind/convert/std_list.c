/* Gives a standard container all its elements at once. They are made in a new container, which then
   takes the old one's place, so a failure changes nothing. */
#include "bind/convert/standard.h"

object *alb_wrapper_of(lua_State *L, int index, const alb_type *type) {
  const object *o = alb_to_object(L, index);
  return o && o->kind == KIND_SEQUENCE && via_of(o)->owner == type ? parent_of(o) : NULL;
}

static size_t count_given(lua_State *L, const context *ctx, int value, const error_path *where) {
  object *source = alb_to_object(L, value);
  if (lua_istable(L, value)) return alb_list_length(L, ctx, value, where);
  if (lua_type(L, value) == LUA_TSTRING && is_bytes(where->type->fields->element))
    return lua_rawlen(L, value);
  if (!source || !is_array(source) || is_map(source))
    alb_raise_expected(L, where, "a table or an array", value);
  return alb_require_span(L, source).count;
}

static void push_given(lua_State *L, int value, size_t index, const alb_type *element) {
  if (lua_istable(L, value))
    lua_rawgeti(L, value, (lua_Integer)index + 1);
  else if (lua_type(L, value) == LUA_TSTRING)
    alb_push_scalar(L, element, lua_tostring(L, value) + index);
  else
    alb_push_element(L, value, index);
}

/* A class is copied or moved in, which needs no default constructor. */
static void fill_sequence(lua_State *L, int list, int value, const error_path *where) {
  object *sequence = lua_touserdata(L, list);
  context *ctx = sequence->class->ctx;
  const alb_type *type = extension(sequence)->element;
  size_t count = count_given(L, ctx, value, where), room = alb_require_span(L, sequence).count;
  bool is_fixed = where->type->standard == ALB_STD_ARRAY;
  bool appends = !is_fixed && alb_runs_operations(type) && !type->standard;
  if (is_fixed && count > room)
    alb_raise_at(L, where, "expected at most %zu elements, got %zu", room, count);
  if (!is_fixed && !appends) alb_resize(L, list, count);
  for (size_t i = 0; i < count; i++) {
    alb_charge(L, ctx, VALUE_WORK);
    error_path element = alb_inner_path(L, where, type, NULL, i);
    push_given(L, value, i, type);
    if (appends)
      alb_append(L, list, lua_gettop(L), &element);
    else
      alb_store(L, (target){{list, i * type->size}, true}, lua_gettop(L), &element);
    lua_pop(L, 1);
  }
}

static void add_entry(lua_State *L, int map, const error_path *where) {
  const object *o = lua_touserdata(L, map);
  int value = lua_gettop(L);
  alb_charge(L, o->class->ctx, VALUE_WORK);
  error_path entry = alb_inner_path(L, where, extension(o)->element, NULL, 0);
  lua_pushvalue(L, value - 1);
  alb_set_entry(L, map, value + 1, value, &entry);
  lua_settop(L, value - 1);
}

static void fill_map(lua_State *L, int map, int value, const error_path *where) {
  const object *source = alb_to_object(L, value);
  if (lua_istable(L, value)) {
    for (lua_pushnil(L); lua_next(L, value);) add_entry(L, map, where);
    return;
  }
  if (!source || !is_map(source)) alb_raise_expected(L, where, "a table or a map", value);
  alb_push_map_keys(L, value);
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    lua_pushvalue(L, -1);
    lua_gettable(L, value);
    add_entry(L, map, where);
  }
  lua_pop(L, 2);
}

static void fill(lua_State *L, int wrapper, int value, const error_path *where) {
  alb_push_field_view(L, wrapper, where->type->fields);
  (where->type->standard == ALB_STD_MAP ? fill_map : fill_sequence)(L, lua_gettop(L), value, where);
  lua_pop(L, 1);
}

/* Only a standard vector, or an array of Albedo's or of C's, is sure to be contiguous. */
static bool can_be_shown(lua_State *L, object *o, const alb_field *contents) {
  if (!o || !is_array(o) || is_map(o) || !alb_same_type(extension(o)->element, contents->element))
    return false;
  span elements = alb_require_span(L, o);
  return !elements.count ||
         alb_element(o, elements, elements.count - 1) ==
             alb_element(o, elements, 0) + (elements.count - 1) * contents->element->size;
}

/* The span's own value keeps the elements alive. */
static void store_span(lua_State *L, object_offset at, int value, const error_path *where) {
  const alb_field *contents = where->type->fields;
  context *ctx = context_at(L, at);
  object *given = alb_to_object(L, value);
  if (!alb_is_passed_only(where))
    alb_raise_at(L, where, "a span only shows elements that C++ keeps: set those one by one");
  if (!can_be_shown(L, given, contents)) {
    given = alb_construct_array(L, ctx, contents->element, value, where);
  } else {
    if (!contents->type->target_const) alb_require_mutable(L, given, where);
    lua_pushvalue(L, value);
  }
  alb_expose(L, lua_gettop(L));
  object_offset anchor = alb_push_anchor(L, at);
  alb_push_anchor_table(L, anchor.holder, true);
  lua_pushvalue(L, -3);
  lua_rawsetp(L, -2, given);
  lua_pop(L, 3);
  span elements = alb_require_span(L, given);
  void *args[] = {elements.count ? alb_element(given, elements, 0) : NULL, &elements.count};
  alb_run_operation(where->type, where->type->std_code->put, alb_require_address(L, at), args,
                    NULL);
}

static bool is_empty(lua_State *L, object_offset at, const alb_type *type) {
  return type->standard == ALB_STD_ARRAY ||
         !type->std_code->container.count(alb_require_address(L, at), 0);
}

void alb_store_std_list(lua_State *L, target to, int value, const error_path *where) {
  if (where->type->standard == ALB_STD_SPAN) {
    store_span(L, to.at, value, where);
    return;
  }
  if (!to.fresh) alb_require_plain(L, context_at(L, to.at), where);
  alb_push_wrapper(L, to, where);
  int wrapper = lua_gettop(L);
  if (to.fresh && is_empty(L, to.at, where->type)) {
    fill(L, wrapper, value, where);
  } else {
    alb_stage_standard(L, context_at(L, to.at), value, where);
    alb_replace_with_staged(L, (object_offset){wrapper, 0}, where);
  }
  lua_settop(L, wrapper - 1);
}

void alb_copy_to_table(lua_State *L, int table, int list) {
  const object *wrapper = lua_touserdata(L, list);
  object *sequence = alb_push_field_view(L, list, wrapper->class->type->fields);
  int view = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, table)) {
    lua_copy(L, -2, -1);
    lua_pushnil(L);
  }
  if (is_map(sequence)) alb_push_map_keys(L, view);
  for (size_t i = 0, count = alb_require_span(L, sequence).count; i < count; i++) {
    lua_pushinteger(L, (lua_Integer)i + 1);
    if (is_map(sequence)) lua_rawget(L, view + 1);
    lua_pushvalue(L, -1);
    lua_gettable(L, view);
    lua_rawset(L, table);
  }
  lua_settop(L, view - 1);
}
