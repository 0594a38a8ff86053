/* Copies and moves C++ objects for scripts. Their own code does that, so it may throw, may call
   back, and may free what they owned. */
#include "bind/convert/standard.h"
#include "reflect/object/parts.h"

/* ---- Links. C++ has copied the pointers, so each is linked again where it now lies. ---- */

static void relink_elements(lua_State *L, object_offset at, const alb_type *type) {
  int top = lua_gettop(L), list = top + 2;
  const alb_type *element = type->fields->element;
  alb_need_stack(L, LUA_MINSTACK);
  alb_push_wrapper(L, (target){at, true}, &(error_path){.type = type});
  object *view = alb_push_field_view(L, top + 1, type->fields);
  if (is_map(view)) alb_push_map_keys(L, list);
  for (size_t i = 0; i < alb_require_span(L, view).count; i++, lua_settop(L, list + is_map(view))) {
    object_offset place = {list, i * element->size};
    if (is_map(view)) {
      lua_rawgeti(L, list + 1, (lua_Integer)i + 1);
      cell key = alb_to_key(L, view, list + 2);
      alb_push_entry(L, list, list + 2, &key);
      place = (object_offset){list + 3, 0};
    }
    alb_relink_at(L, place, element);
  }
  lua_settop(L, top);
}

static bool may_hold_links(const alb_type *type, int lists) {
  if (type->kind == ALB_KIND_POINTER) return true;
  if (!(type->traits & ALB_TRAIT_POINTER) || alb_is_smart_pointer(type)) return false;
  if (alb_is_std_list(type)) return !lists || may_hold_links(type->fields->element, lists - 1);
  if (type->kind == ALB_KIND_ARRAY) return may_hold_links(type->target, lists);
  for (size_t i = 0; i < type->count; i++)
    if (may_hold_links(type->fields[i].type, lists)) return true;
  return false;
}

void alb_relink_lists(lua_State *L, object_offset at, const alb_type *type) {
  enum { LISTS_LOOKED_INTO = 4 }; /* A type may hold a list of itself. */
  if (!context_at(L, at)->author.holders || type->kind == ALB_KIND_POINTER ||
      !may_hold_links(type, LISTS_LOOKED_INTO))
    return;
  if (type->standard) {
    relink_elements(L, at, type);
    return;
  }
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++)
    alb_relink_lists(L, offset_by(at, i * type->target->size), type->target);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (!(type->fields[i].roles & ALB_ROLE_OVERLAPS))
      alb_relink_lists(L, offset_by(at, type->fields[i].offset), type->fields[i].type);
}

/* ---- Copying ---- */

static void require_unused_parts(lua_State *L, object_offset at, const error_path *where) {
  context *ctx = context_at(L, at);
  alb_cursor value = {where->type, alb_require_address(L, at), .field = NULL};
  if (alb_frame(ctx) && alb_owns_memory_in_use(ctx, &value))
    alb_raise_at(L, where, "cannot replace it: a C call in progress is using what it owns");
}

/* An assignment may change or destroy its own source, if one of the two holds the other. */
static bool are_nested(lua_State *L, object_offset to, object_offset from) {
  const object *a = lua_touserdata(L, to.holder), *b = lua_touserdata(L, from.holder);
  return alb_is_within(a, b) || alb_is_within(b, a);
}

void alb_assign_class(lua_State *L, object_offset to, object_offset from, const error_path *where) {
  context *ctx = context_at(L, to);
  const alb_type *type = where->type;
  require_unused_parts(L, to, where);
  char *target = alb_require_address(L, to);
  const char *source = alb_require_address(L, from);
  if (target == source) return;
  if (are_nested(L, to, from) && !alb_why_unclonable(type)) {
    object *copy = alb_push_clone(L, ctx, 0, source, where);
    alb_assign_class(L, to, (object_offset){lua_gettop(L), 0}, where);
    alb_finalize_now(L, copy);
    lua_pop(L, 1);
    return;
  }
  alb_parts parts = {ctx->registry, {0}};
  alb_error error;
  frame call;
  alb_enter(&call, L, ctx, &alb_takes_pointer, (void *[]){(void *)&target});
  alb_note_parts(&parts, type, target, 1, NULL);
  bool is_copied = alb_copy_value(type, target, source, &error);
  alb_keep_parts(&parts, type, target);
  alb_end_parts(&parts);
  alb_leave(&call, ctx);
  alb_check_callbacks(&call, ctx);
  if (!is_copied) alb_raise_at(L, where, "%s", error.message);
  alb_relink_at(L, to, type);
}

object *alb_push_clone(lua_State *L, context *ctx, int source, const void *bytes,
                       const error_path *where) {
  const alb_type *type = where->type;
  object *value = alb_new_box(L, ctx, type);
  alb_expose(L, lua_gettop(L));
  object *original = source ? lua_touserdata(L, source) : NULL;
  if (original) bytes = alb_upcast(original->class->type, type, alb_require(L, original));
  alb_error error;
  frame call;
  alb_enter(&call, L, ctx, &alb_takes_pointer, (void *[]){(void *)&bytes});
  bool is_made = alb_clone_value(type, value->address, bytes, &error);
  alb_leave(&call, ctx);
  if (is_made) alb_make_finalizable(L, -1);
  alb_check_callbacks(&call, ctx);
  if (!is_made)
    alb_raise_at(L, where->outer || where->object || where->function ? where : NULL, "%s",
                 error.message);
  alb_relink(L, -1);
  return value;
}

/* ---- Moving ---- */

/* A constructor may give an object from `new`, whose block must still be deleted after a move. */
object *alb_stage_for_move(lua_State *L, context *ctx, int index, const error_path *where) {
  object *made = alb_construct_from(L, ctx, index, where);
  if (made->kind == KIND_VALUE) return made;
  object *value = alb_new_box(L, ctx, where->type);
  alb_error error;
  alb_expose(L, lua_gettop(L));
  if (!alb_move_construct(where->type, value->address, alb_require(L, made), &error))
    alb_raise_at(L, where, "%s", error.message);
  alb_make_finalizable(L, -1);
  alb_relink(L, -1);
  alb_finalize_now(L, made);
  lua_remove(L, -2);
  return value;
}

/* C++ may be using anything that an object which it was given owns. */
void alb_require_replaceable(lua_State *L, object_offset at, const error_path *where) {
  context *ctx = context_at(L, at);
  if (!alb_frame(ctx)) return;
  require_unused_parts(L, at, where);
  if (alb_is_held_in_use(lua_touserdata(L, at.holder)))
    alb_raise_at(L, where, "cannot replace it: a C call in progress is using what holds it");
}

void alb_replace_with_staged(lua_State *L, object_offset at, const error_path *where) {
  object *staged = lua_touserdata(L, -1);
  context *ctx = staged->class->ctx;
  alb_require_replaceable(L, at, where);
  char *place = alb_require_address(L, at);
  alb_error error;
  frame call;
  alb_enter(&call, L, ctx, &alb_takes_pointer, (void *[]){(void *)&place});
  bool is_swapped = alb_swap_values(ctx->registry, where->type, place, staged->address, &error);
  alb_leave(&call, ctx);
  alb_check_callbacks(&call, ctx);
  if (!is_swapped) alb_raise_at(L, where, "%s", error.message);
  alb_relink_at(L, at, where->type);
  alb_finalize_now(L, staged);
  lua_pop(L, 1);
}
