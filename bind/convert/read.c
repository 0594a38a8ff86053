/* Reads fields and elements: the general way. */
#include "bind/convert/standard.h"

void alb_push_text(lua_State *L, const char *start, size_t capacity) {
  const char *end = memchr(start, '\0', capacity);
  lua_pushlstring(L, start, end ? (size_t)(end - start) : capacity);
}

static bool is_text(const alb_type *type) {
  return type->kind == ALB_KIND_ARRAY && type->target->kind == ALB_KIND_CHAR && type->count;
}

/* What a script stored comes back as itself, whatever the pointer's type makes of it. */
static bool push_stored(lua_State *L, object_offset at, const alb_type *pointee,
                        const void *pointer) {
  if (pointee->kind != ALB_KIND_VOID && pointee->kind != ALB_KIND_STRUCT) return false;
  if (!alb_push_linked(L, at, pointer, NULL)) return false;
  object *o = alb_to_object(L, -1);
  if (o && alb_resolve(o) == pointer &&
      (pointee->kind == ALB_KIND_VOID || alb_derives_from(o->class->type, pointee)))
    return true;
  lua_pop(L, 1);
  return false;
}

/* Gives the object that it pushed, if it is sure that it pushed one. */
static ALB_INLINE const object *push_target(lua_State *L, object_offset at, const object *holder,
                                            const alb_type *type, const void *pointer) {
  context *ctx = holder->class->ctx;
  unsigned flags = const_flags(type->target_const || (holder->flags & FLAG_DEEP));
  if (pointer && type->target->kind == ALB_KIND_FUNCTION)
    alb_push_function_pointer(L, ctx, type->target, pointer, is_array(holder) ? 0 : at.holder);
  else if (!pointer || flags || !ctx->author.holders || !push_stored(L, at, type->target, pointer))
    return alb_push_pointer(L, ctx, type->target, pointer, flags);
  return NULL;
}

static ALB_INLINE void push_pointer(lua_State *L, object_offset at, const object *holder,
                                    const alb_type *type, const alb_field *via,
                                    const void *pointer) {
  const object *target = push_target(L, at, holder, type, pointer);
  if (via && alb_has(via, ALB_WORD_OWNED)) alb_adopt(L, at.holder, via);
  if (!target || alb_may_lie_in(target, holder)) alb_tie_if_inside(L, at.holder);
  bool is_struct = target && alb_is_record(type->target) && !type->target->is_handle;
  if (!is_struct && (!via || !alb_has(via, ALB_WORD_UNOWNED))) alb_end_with_holder(L, at.holder);
  if (type->target->standard) alb_unwrap(L);
}

void alb_push_pointer_field(lua_State *L, int record, const object *o, const alb_field *field,
                            const void *pointer) {
  push_pointer(L, (object_offset){record, field->offset}, o, field->type, field, pointer);
}

static void push_pointer_at(lua_State *L, object_offset at, const error_path *where,
                            const alb_field *via) {
  if (where->masked && alb_is_overwritten(L, at, where->type)) alb_raise_overwritten(L, where);
  push_pointer(L, at, lua_touserdata(L, at.holder), where->type, via,
               alb_load_pointer(alb_require_address(L, at)));
}

/* For all but what needs a view. */
static void push_simple(lua_State *L, object_offset at, const error_path *where,
                        const alb_field *via) {
  const alb_field *field = where->field;
  if (where->type->kind == ALB_KIND_POINTER) {
    push_pointer_at(L, at, where, via);
    return;
  }
  const char *address = alb_require_address(L, at);
  if (where->type->standard)
    alb_push_std_text(L, where->type, address);
  else if (where->type->is_handle)
    alb_push_id(L, context_at(L, at), where->type, address, ID_READ);
  else if (is_text(where->type))
    alb_push_text(L, address, where->type->count);
  else if (field)
    alb_push_number_field(L, field, address);
  else
    alb_push_scalar(L, where->type, address);
}

static bool needs_view(const alb_type *type) {
  return has_views(type) && !is_text(type) && !alb_is_std_text(type);
}

static void push_sequence(lua_State *L, int record, const error_path *where) {
  if (where->masked) alb_raise_untagged(L, where);
  object *sequence = alb_push_field_view(L, record, where->field);
  if (where->field->element || extension(sequence)->element->kind != ALB_KIND_CHAR) return;
  span text = alb_require_span(L, sequence);
  if (text.start)
    lua_pushlstring(L, text.start, text.count);
  else
    lua_pushnil(L);
  lua_remove(L, -2);
}

void alb_push_field(lua_State *L, int record, const alb_field *field) {
  int top = stack_mark(L);
  object *o = lua_touserdata(L, record);
  error_path where = alb_field_path(o, field);
  alb_require_active(L, &where, via_of(o), alb_require(L, o));
  if (field->type->standard && where.masked) alb_raise_untagged(L, &where);
  if (is_sequence_field(field))
    push_sequence(L, record, &where);
  else if (needs_view(field->type))
    alb_push_field_view(L, record, field);
  else
    push_simple(L, (object_offset){record, field->offset}, &where, field);
  if (field->type->standard) alb_unwrap(L);
  ALB_ASSERT(lua_gettop(L) == top + 1);
}

void alb_push_element(lua_State *L, int array, size_t index) {
  const object *o = lua_touserdata(L, array);
  error_path where = alb_element_path(o, index);
  if (needs_view(where.type))
    alb_push_element_view(L, array, index);
  else
    push_simple(L, (object_offset){array, index * where.type->size}, &where, via_of(o));
  if (where.type->standard) alb_unwrap(L);
}

const alb_field *alb_push_next_field(lua_State *L, int record, size_t *index) {
  object *o = lua_touserdata(L, record);
  const alb_field *field;
  while ((field = alb_flat_field(o->class->type, (*index)++))) {
    if (!alb_shows_field(o->class->ctx, field)) continue;
    bool is_pointer = field->type->kind == ALB_KIND_POINTER;
    bool masked = alb_field_path(o, field).masked;
    if (!alb_is_active(field, via_of(o), alb_require(L, o))) continue;
    if (masked &&
        (is_sequence_field(field) || field->type->standard ||
         (field->type->kind == ALB_KIND_ARRAY && (field->type->traits & ALB_TRAIT_POINTER))))
      continue;
    if (masked && is_pointer)
      lua_pushlightuserdata(L, alb_load_pointer(alb_require(L, o) + field->offset));
    else
      alb_push_field(L, record, field);
    break;
  }
  return field;
}

void alb_push_copy(lua_State *L, context *ctx, const alb_type *type, const void *at) {
  int top = stack_mark(L);
  if (type->is_handle) {
    alb_push_id(L, ctx, type, at, ID_ISSUED);
  } else if (alb_is_scalar(type)) {
    alb_push_scalar(L, type, at);
  } else if (type->kind == ALB_KIND_POINTER) {
    alb_push_pointer(L, ctx, type->target, alb_load_pointer(at), const_flags(type->target_const));
  } else if (alb_is_std_text(type)) {
    alb_push_std_text(L, type, at);
  } else if (type->traits & ALB_TRAIT_MOVE) {
    alb_push_clone(L, ctx, 0, at, &(error_path){.type = type});
  } else {
    memcpy(alb_new_box(L, ctx, type)->address, at, type->size);
    alb_relink(L, -1);
  }
  if (type->standard || type->is_tuple) alb_unwrap_result(L);
  ALB_ASSERT(lua_gettop(L) == top + 1);
}
