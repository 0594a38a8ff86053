/* Reads and writes standard types: strings and optionals here, and the others in their own files.
 */
#include "bind/convert/standard.h"

#include "reflect/object/side_blocks.h"

/* ---- Reading ---- */

/* The text is copied before Lua's collector can run a finalizer. */
void alb_push_std_text(lua_State *L, const alb_type *type, const void *at) {
  size_t length = 0;
  const char *text = alb_std_text(type, at, &length);
  lua_pushlstring(L, text, length);
}

static void push_optional(lua_State *L, int wrapper, const alb_type *type) {
  object *list = alb_push_field_view(L, wrapper, type->fields);
  if (alb_require_span(L, list).count)
    alb_push_element(L, lua_gettop(L), 0);
  else
    lua_pushnil(L);
  lua_remove(L, -2);
}

void alb_unwrap(lua_State *L) {
  const object *o = alb_to_object(L, -1);
  if (!is_wrapper(o)) return;
  const alb_type *type = o->class->type;
  int wrapper = lua_gettop(L);
  alb_need_stack(L, LUA_MINSTACK);
  if (alb_is_smart_pointer(type)) {
    alb_unwrap_pointer(L);
    return;
  }
  if (type->callable) {
    alb_unwrap_function(L);
    return;
  }
  if (alb_is_std_text(type))
    alb_push_std_text(L, type, alb_require_address(L, (object_offset){wrapper, 0}));
  else if (type->standard == ALB_STD_OPTIONAL)
    push_optional(L, wrapper, type);
  else
    alb_push_field_view(L, wrapper, type->fields);
  lua_remove(L, wrapper);
}

static void replace_with_table(lua_State *L, const alb_type *type) {
  int tuple = lua_gettop(L);
  alb_need_stack(L, LUA_MINSTACK);
  lua_createtable(L, (int)type->count, 0);
  for (size_t i = 0; i < type->count; i++) {
    alb_push_field(L, tuple, &type->fields[i]);
    if (type->fields[i].type->is_tuple) replace_with_table(L, type->fields[i].type);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_remove(L, tuple);
}

static bool is_tuple(const object *o) { return o && !is_array(o) && o->class->type->is_tuple; }

void alb_unwrap_result(lua_State *L) {
  object *o = alb_to_object(L, -1);
  bool is_own = o && o->kind == KIND_VALUE;
  if (!is_wrapper(o) && !(is_own && is_tuple(o))) return;
  lua_pushvalue(L, -1);
  alb_unwrap(L);
  const object *shown = alb_to_object(L, -1);
  if (is_own && !alb_is_smart_pointer(o->class->type) && is_tuple(shown))
    replace_with_table(L, shown->class->type);
  else if (is_own && !shown)
    alb_finalize_now(L, o); /* The collector knows nothing of the memory that it holds. */
  lua_remove(L, -2);
}

/* ---- Writing ---- */

static void push_view(lua_State *L, object_offset at, const alb_type *type, const alb_field *via) {
  const object *holder = lua_touserdata(L, at.holder);
  if (holder->kind == KIND_SEQUENCE) {
    size_t size = extension(holder)->element->size;
    alb_push_element_view(L, at.holder, at.offset / size);
    push_view(L, (object_offset){lua_gettop(L), at.offset % size}, type, via);
    lua_remove(L, -2);
  } else if (holder->class->type == type) {
    lua_pushvalue(L, at.holder);
  } else if (via && at.offset == via->offset && alb_derives_from(holder->class->type, via->owner)) {
    alb_push_field_view(L, at.holder, via);
  } else {
    alb_new_view(L, at, shape_of(type), KIND_MEMBER, NULL, 0);
  }
}

/* A `const` member may be given its first value, so a fresh view must not know of its field. */
void alb_push_wrapper(lua_State *L, target to, const error_path *where) {
  push_view(L, to.at, where->type, to.fresh ? NULL : where->field);
}

bool alb_is_passed_only(const error_path *where) {
  for (; where->outer; where = where->outer)
    if (where->field && !where->field->owner->is_tuple) return false;
  return where->function && where->field && !alb_has(where->field, ALB_WORD_RETAINED);
}

/* Nothing says how long C++ will use a view that it keeps, so that text lasts for good. */
static const char *keep_text(lua_State *L, context *ctx, const char *text, size_t length,
                             const error_path *where) {
  bool is_new = false;
  if (ctx->policy)
    alb_raise_at(L, where, "a mod cannot give the game a %s to keep", where->type->name);
  const char *kept = alb_intern(ctx->registry, text, length, &is_new);
  if (!kept) alb_raise_memory(L);
  return kept;
}

static void store_text(lua_State *L, object_offset at, int value, const error_path *where) {
  context *ctx = context_at(L, at);
  const alb_type *type = where->type;
  size_t length = 0, old = 0;
  if (lua_type(L, value) != LUA_TSTRING) alb_raise_expected(L, where, "string", value);
  const char *text = lua_tolstring(L, value, &length);
  bool is_passed = alb_is_passed_only(where);
  if (type->standard == ALB_STD_TEXT_VIEW && !is_passed) {
    text = keep_text(L, ctx, text, length, where);
  } else if (ctx->policy && type->standard == ALB_STD_STRING) {
    alb_std_text(type, alb_require_address(L, at), &old);
    alb_charge(L, ctx, length / VALUE_WORK);
    if (!is_passed || where->outer) alb_claim_growth(L, ctx, old, length);
  }
  alb_error error;
  alb_cursor string = {type, alb_require_address(L, at), .field = NULL};
  if (!alb_set_std_text(&(alb_edit){ctx->registry, .error = &error}, &string, text, length))
    alb_raise_at(L, where, "%s", error.message);
}

static void store_optional(lua_State *L, target to, int value, const error_path *where) {
  const alb_field *contents = where->type->fields;
  error_path inner = *where;
  inner.type = contents->element;
  alb_push_wrapper(L, to, where);
  int list = lua_gettop(L) + 1;
  bool has_value = alb_require_span(L, alb_push_field_view(L, list - 1, contents)).count;
  if (lua_isnoneornil(L, value))
    alb_resize(L, list, 0);
  else if (has_value)
    alb_store(L, (target){.at = {list, 0}}, value, &inner);
  else
    alb_append(L, list, value, &inner);
  lua_pop(L, 2);
}

void alb_store_standard(lua_State *L, target to, int value, const error_path *where) {
  const alb_type *type = where->type;
  alb_error error;
  alb_need_stack(L, LUA_MINSTACK);
  if (where->masked) alb_raise_untagged(L, where);
  if (!alb_require_std_code(type, &error)) alb_raise_at(L, where, "%s", error.message);
  if (alb_is_std_text(type))
    store_text(L, to.at, value, where);
  else if (type->standard == ALB_STD_OPTIONAL)
    store_optional(L, to, value, where);
  else if (alb_is_std_list(type))
    alb_store_std_list(L, to, value, where);
  else if (type->callable)
    alb_store_function(L, to, value, where);
  else
    alb_store_smart_pointer(L, to, value, where);
}

object *alb_stage_standard(lua_State *L, context *ctx, int value, const error_path *where) {
  object *staged = alb_new_box(L, ctx, where->type);
  alb_start_value(L, staged);
  if (value) alb_store_standard(L, (target){{lua_gettop(L), 0}, true}, value, where);
  return staged;
}

/* ---- Overloads ---- */

static int rank_object(const object *o, const alb_type *type) {
  if (alb_is_smart_pointer(type))
    return is_array(o) ? -1 : alb_base_distance(o->class->type, alb_held_type(type));
  if (!alb_is_std_list(type) || !is_array(o) || is_map(o) != (type->standard == ALB_STD_MAP))
    return -1;
  if (o->kind == KIND_SEQUENCE && via_of(o)->owner == type) return 0;
  return alb_same_type(extension(o)->element, type->fields->element) ? 1 : -1;
}

int alb_rank_standard(lua_State *L, int value, const alb_type *type) {
  const object *o = alb_to_object(L, value);
  if (o) return rank_object(o, type);
  switch (lua_type(L, value)) {
  case LUA_TSTRING: return alb_is_std_text(type) ? type->standard == ALB_STD_STRING : -1;
  case LUA_TTABLE: return alb_is_std_list(type) ? 2 : alb_is_smart_pointer(type) ? 3 : -1;
  case LUA_TFUNCTION: return type->standard == ALB_STD_FUNCTION ? 0 : -1;
  case LUA_TNIL: return type->standard >= ALB_STD_OPTIONAL ? 0 : -1;
  default: return -1;
  }
}
