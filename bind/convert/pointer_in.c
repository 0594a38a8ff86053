/* Turns a script's value into a C pointer. */
#include <stdio.h>

#include "bind/convert/standard.h"

static bool is_null(lua_State *L, int index) {
  return lua_islightuserdata(L, index) && !lua_touserdata(L, index);
}

_Noreturn static void refuse(lua_State *L, int index, const error_path *where, bool counted) {
  const alb_type *type = where->type, *pointee = type->target;
  char name[ALB_SPELLING_SIZE], wanted[2 * ALB_SPELLING_SIZE];
  alb_spell(pointee, false, false, name);
  const object *o = alb_to_object(L, index);
  if (o && o->class->type == alb_builtin(ALB_T_VOID))
    alb_raise_at(L, where, "expected %s, got void * (albedo.cast gives it a type)", name);
  if (!counted && alb_is_object(pointee)) alb_raise_mismatch(L, where, pointee, index);
  if (pointee->kind == ALB_KIND_FUNCTION) alb_raise_expected(L, where, "function", index);
  if (type->target_const && pointee->kind == ALB_KIND_CHAR)
    alb_raise_expected(L, where, "string", index);
  if (pointee->kind == ALB_KIND_VOID) alb_raise_expected(L, where, "an object or an array", index);
  (void)snprintf(wanted, sizeof wanted, "%s of %s",
                 counted ? "a table or an array" : "an albedo.array", name);
  alb_raise_expected(L, where, wanted, index);
}

static bool can_point_to(const alb_type *pointee, const object *o) {
  if (is_map(o)) return false;
  if (pointee->kind == ALB_KIND_VOID) return true;
  if (!is_array(o)) return alb_inherits(o->class->type, pointee);
  shape of = alb_shape(o);
  return alb_same_type(pointee, of.type) ||
         (pointee->kind == ALB_KIND_ARRAY && pointee->count == of.count &&
          alb_same_type(pointee->target, of.type));
}

static bool lies_in_union(const object *o) {
  while (o->kind == KIND_MEMBER && !(o->flags & FLAG_MASKED)) o = parent_of(o);
  return o->kind == KIND_VARIANT || (o->flags & FLAG_MASKED);
}

static void push_object(lua_State *L, int index, const error_path *where, pointer_use use,
                        bool counted) {
  object *o = lua_touserdata(L, index);
  char name[ALB_SPELLING_SIZE];
  if (!can_point_to(where->type->target, o)) refuse(L, index, where, counted);
  if (!alb_resolve(o)) alb_raise_gone(L, where, o);
  if ((o->flags & FLAG_READONLY) && !where->type->target_const)
    alb_raise_at(L, where, "expected a writable object, got %s", alb_object_name(o, name));
  if (is_handle(o) && use == USE_KEPT)
    alb_raise_at(L, where, "cannot keep a pointer to a handle: put it in an albedo.array");
  if ((o->flags & FLAG_MOVES) && use == USE_KEPT)
    alb_raise_at(L, where, "cannot keep a pointer to this %s: %s", alb_object_name(o, name),
                 lies_in_union(o) ? "it lies in a union with a pointer" : "it can move");
  alb_require_intact(L, index, where);
  alb_expose(L, index);
  lua_pushvalue(L, index);
}

static size_t push_string(lua_State *L, context *ctx, int index, pointer_use use) {
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  if (use == USE_PASSED) {
    lua_pushvalue(L, index);
    return length;
  }
  shape copy = {alb_builtin(ALB_T_CHAR), length + 1, true};
  memcpy(alb_new_value(L, ctx, copy)->address, text, length);
  alb_expose(L, lua_gettop(L));
  return length;
}

static bool push_nothing(lua_State *L, int index, const error_path *where, bool counted) {
  if (!lua_isnoneornil(L, index) && !is_null(L, index)) return false;
  if (where->type->is_reference || (where->field && where->field->is_this))
    refuse(L, index, where, counted);
  bool is_param = where->function && where->field && where->index;
  if (is_param && lua_isnoneornil(L, index) && !alb_has(where->field, ALB_WORD_NULLABLE))
    refuse(L, index, where, counted);
  lua_pushnil(L);
  return true;
}

static bool takes_string(lua_State *L, int index, const alb_type *type) {
  return lua_type(L, index) == LUA_TSTRING && type->target_const && is_bytes(type->target);
}

static bool has_userdata_param(const error_path *where) {
  const alb_type *signature = where->function && where->field ? where->field->owner : NULL;
  for (size_t i = 0; signature && i < signature->count; i++)
    if (alb_has(&signature->fields[i], ALB_WORD_USERDATA)) return true;
  return false;
}

static void push_function(lua_State *L, context *ctx, int index, const error_path *where) {
  void *direct = alb_c_function(L, index, where->type->target);
  if (direct)
    lua_pushlightuserdata(L, direct);
  else
    alb_push_callback(L, ctx, index, where, has_userdata_param(where));
}

static void push_temporary(lua_State *L, context *ctx, int table, const error_path *where) {
  error_path pointee = *where;
  pointee.type = where->type->target;
  alb_construct(L, ctx, table, 1, &pointee);
  alb_expose(L, lua_gettop(L));
}

void alb_push_pointee(lua_State *L, context *ctx, int index, const error_path *where,
                      pointer_use use) {
  const alb_type *type = where->type, *pointee = type->target;
  if (push_nothing(L, index, where, false)) return;
  if (pointee->standard && alb_wrapper_of(L, index, pointee)) {
    lua_getiuservalue(L, index, USER_PARENT);
    push_object(L, lua_gettop(L), where, use, false);
    lua_remove(L, -2);
    return;
  }
  object *o = alb_to_object(L, index);
  if (o && pointee->kind != ALB_KIND_FUNCTION) {
    push_object(L, index, where, use, false);
    if (is_array(o) && pointee->size && !alb_require_span(L, o).count)
      alb_raise_at(L, where, "the array is empty");
  } else if (takes_string(L, index, type)) {
    if (pointee->kind == ALB_KIND_CHAR && strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
      alb_raise_at(L, where, "the string has a zero byte, where C would end it");
    push_string(L, ctx, index, use);
  } else if (lua_isfunction(L, index) && pointee->kind == ALB_KIND_FUNCTION) {
    push_function(L, ctx, index, where);
  } else if (lua_istable(L, index) && (type->target_const || type->is_rvalue) &&
             is_aggregate(pointee)) {
    push_temporary(L, ctx, index, where);
  } else if (lua_islightuserdata(L, index) && pointee->kind == ALB_KIND_VOID) {
    lua_pushvalue(L, index);
  } else {
    refuse(L, index, where, false);
  }
}

size_t alb_count_of(lua_State *L, int pointee, const error_path *where) {
  object *o = alb_to_object(L, pointee);
  const alb_type *element = where->type->target;
  if (!o) return lua_rawlen(L, pointee);
  if (!is_array(o)) return element->kind == ALB_KIND_VOID ? alb_size(o) : 1;
  size_t count = alb_require_span(L, o).count;
  if (element->kind == ALB_KIND_VOID) return count * extension(o)->element->size;
  /* A string that C keeps was copied to `char`, whatever bytes C takes it for. */
  bool is_text = is_bytes(element) && extension(o)->element->kind == ALB_KIND_CHAR;
  return is_text || alb_same_type(element, extension(o)->element) ? count : 1;
}

/* It is always a copy, so no script can reach the NULL at its end. */
static size_t push_terminated(lua_State *L, context *ctx, int index, const error_path *where) {
  const alb_type *element = where->type->target;
  size_t count = alb_shape(alb_construct_array(L, ctx, element, index, where)).count;
  int given = lua_gettop(L);
  alb_new_value(L, ctx, (shape){element, count + 1, true});
  for (size_t i = 0; i < count; i++) {
    error_path place = alb_inner_path(L, where, element, NULL, i);
    alb_copy(L, (object_offset){given + 1, i * element->size},
             (object_offset){given, i * element->size}, &place);
  }
  lua_remove(L, given);
  alb_expose(L, given);
  return count;
}

size_t alb_push_elements(lua_State *L, context *ctx, int index, const error_path *where,
                         pointer_use use) {
  if (push_nothing(L, index, where, true)) return 0;
  if (where->field && alb_has(where->field, ALB_WORD_TERMINATED))
    return push_terminated(L, ctx, index, where);
  if (takes_string(L, index, where->type)) return push_string(L, ctx, index, use);
  /* A mod's list of pointers is copied, which refuses a NULL in it. */
  bool must_copy = ctx->policy && where->type->target->kind == ALB_KIND_POINTER;
  if (alb_to_object(L, index) && !must_copy) {
    push_object(L, index, where, use, true);
  } else if (must_copy || lua_istable(L, index) ||
             (lua_type(L, index) == LUA_TSTRING && use == USE_KEPT &&
              is_bytes(where->type->target))) {
    alb_construct_array(L, ctx, element_of(where->type), index, where);
    alb_expose(L, lua_gettop(L));
  } else {
    refuse(L, index, where, true);
  }
  return alb_count_of(L, lua_gettop(L), where);
}
