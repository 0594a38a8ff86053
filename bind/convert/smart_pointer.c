/* Smart pointers. A script has the object as a reference, whose parent is the wrapper that owns it.

   For a shared or a counted pointer that wrapper is the script's own copy, so the object lasts as
   long as the reference. For a unique one it is wherever the pointer lies, and the reference can be
   used only while that still points to the object. */
#include "bind/call/cxx.h"
#include "bind/convert/standard.h"
#include "reflect/object/factory.h"

static const alb_type *type_of(const object *wrapper) { return wrapper->class->type; }

static object *owner_of(const object *o) {
  object *parent = is_watched(o) ? parent_of(o) : NULL;
  if (!parent || !is_wrapper(parent) || !alb_is_smart_pointer(type_of(parent))) return NULL;
  if (o->kind == KIND_CONTAINED) return parent;
  return parent->address && alb_held_object(type_of(parent), parent->address) ? parent : NULL;
}

/* ---- From C++ ---- */

static object *push_pointer(lua_State *L, context *ctx, const alb_type *type) {
  return alb_stage_standard(L, ctx, 0, &(error_path){.type = type});
}

/* `wrapper` is a value that owns nothing yet. */
static void point(lua_State *L, object *wrapper, void *object, alb_value sharer) {
  alb_error error;
  alb_finalize_values(type_of(wrapper), wrapper->address, 1);
  if (alb_construct_pointer(type_of(wrapper), wrapper->address, object, sharer, &error)) return;
  alb_construct_values(type_of(wrapper), wrapper->address, 1, NULL);
  alb_raise_error(L, &error);
}

static void replace_with_copy(lua_State *L, object *wrapper) {
  const alb_type *type = type_of(wrapper);
  object *copy = push_pointer(L, wrapper->class->ctx, type);
  char *at = alb_require(L, wrapper);
  copy->flags |= wrapper->flags & FLAGS_CONST;
  point(L, copy, alb_held_object(type, at), (alb_value){type, at});
  lua_remove(L, -2);
}

static void give_owner(lua_State *L, int index, int wrapper) {
  object *o = lua_touserdata(L, index);
  bool was_pinned = o->flags & FLAG_PINNED;
  alb_unpin(L, index);
  alb_cool(o);
  alb_set_parent(L, index, wrapper);
  o->flags &= (uint16_t) ~(FLAG_FINALIZABLE | FLAG_INNER);
  if (type_of(parent_of(o))->standard == ALB_STD_UNIQUE) {
    o->kind = KIND_CONTAINED;
    o->address = NULL;
    o->flags &= (uint16_t)~FLAG_HOSTED;
    alb_unfix_members(o);
  }
  if (was_pinned) alb_pin(L, index);
}

static bool needs_owner(const object *o, const object *wrapper) {
  if (!o || (o->kind != KIND_REFERENCE && o->kind != KIND_CONTAINED) ||
      (o->flags & (FLAG_FINALIZABLE | FLAG_DEAD)) || is_scripted(o) || alb_is_within(wrapper, o))
    return false;
  return type_of(wrapper)->standard == ALB_STD_UNIQUE || !owner_of(o);
}

static bool is_kept_by_another(const object *o, const object *wrapper) {
  return !o || (o->flags & FLAG_FINALIZABLE) || (owner_of(o) && owner_of(o) != wrapper);
}

void alb_unwrap_pointer(lua_State *L) {
  object *wrapper = lua_touserdata(L, -1);
  const alb_type *type = type_of(wrapper), *pointer = type->fields->type;
  if (type->standard != ALB_STD_UNIQUE && wrapper->kind != KIND_VALUE)
    replace_with_copy(L, wrapper);
  wrapper = lua_touserdata(L, -1);
  context *ctx = wrapper->class->ctx;
  alb_value held = alb_true_object(ctx->registry, alb_held_type(type),
                                   alb_held_object(type, alb_require(L, wrapper)));
  if (ctx->policy) held = (alb_value){pointer->target, alb_held_object(type, alb_resolve(wrapper))};
  alb_push_pointer(
      L, ctx, held.type, held.address,
      const_flags(pointer->target_const || (ctx->policy && (wrapper->flags & FLAG_DEEP))));
  const object *o = alb_to_object(L, -1);
  if (needs_owner(o, wrapper))
    give_owner(L, lua_gettop(L), lua_gettop(L) - 1);
  else if (type->standard != ALB_STD_UNIQUE && is_kept_by_another(o, wrapper))
    alb_finalize_now(L, wrapper);
  lua_remove(L, -2);
  alb_unwrap(L);
}

/* ---- To C++ ---- */

/* C++ is about to own the object, so what its pointers keep alive must last for good. */
static void keep_links_of(lua_State *L, int index) {
  const object *o = lua_touserdata(L, index);
  if (!alb_push_anchor_table(L, index, false)) return;
  alb_push_table(L, o->class->ctx, TABLE_PINS);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, lua_topointer(L, -1));
  lua_pop(L, 2);
}

static void require_deletable(lua_State *L, const alb_type *type, const error_path *where) {
  alb_error error;
  if (!alb_check_deletable(where->type, type, &error)) alb_raise_at(L, where, "%s", error.message);
}

/* `source` is a value of the script's to move from, or NULL. */
static void point_to_new(lua_State *L, object *wrapper, const alb_type *type, object *source,
                         const error_path *where) {
  context *ctx = wrapper->class->ctx;
  alb_error error;
  frame call;
  require_deletable(L, type, where);
  alb_claim_growth(L, ctx, 0, type->size);
  void *from = source ? alb_require(L, source) : NULL;
  alb_enter(&call, L, ctx, NULL, NULL);
  void *made =
      from ? alb_new_object(type, from, &error) : alb_make_new(ctx->registry, type, &error);
  alb_leave(&call, ctx);
  if (made) point(L, wrapper, alb_upcast(type, alb_held_type(where->type), made), (alb_value){0});
  alb_check_callbacks(&call, ctx);
  if (!made) alb_raise_at(L, where, "%s", error.message);
}

static void fill_new_object(lua_State *L, int wrapper, int value, const error_path *where) {
  object *owner = lua_touserdata(L, wrapper);
  error_path inner = *where;
  inner.type = alb_held_type(where->type);
  alb_require_plain(L, owner->class->ctx, &inner);
  point_to_new(L, owner, inner.type, NULL, where);
  alb_push_reference(L, owner->class->ctx, shape_of(inner.type),
                     alb_held_object(where->type, owner->address), 0);
  alb_set_parent(L, -1, wrapper);
  alb_store(L, (target){{lua_gettop(L), 0}, true}, value, &inner);
  keep_links_of(L, lua_gettop(L));
  lua_pop(L, 1);
}

static void move_value(lua_State *L, object *wrapper, int value, const error_path *where) {
  object *o = lua_touserdata(L, value);
  alb_require_unused(L, where, o, "move");
  keep_links_of(L, value);
  point_to_new(L, wrapper, o->class->type, o, where);
  alb_end_moved_value(o, true);
}

/* A plain `new` made it, and the script may delete it. */
static bool is_deleted_by_script(const object *o) {
  const alb_field *from =
      o->kind == KIND_REFERENCE && (o->flags & FLAG_FINALIZABLE) ? extension(o)->release : NULL;
  return from && from->release && alb_needs_new(o->class->type);
}

_Noreturn static void refuse_object(lua_State *L, const object *o, const error_path *where) {
  char name[ALB_SPELLING_SIZE];
  alb_raise_at(L, where, "a %s cannot own this %s: %s", where->type->name, alb_object_name(o, name),
               owner_of(o)                             ? "another kind of pointer owns it"
               : is_view(o) || (o->flags & FLAG_INNER) ? "it is part of another object"
               : o->flags & FLAG_FINALIZABLE           ? "it was not made with `new`"
                                                       : "the script does not own it");
}

static void require_takeable(lua_State *L, object *o, const error_path *where) {
  object *owner = owner_of(o);
  context *ctx = o->class->ctx;
  char name[ALB_SPELLING_SIZE];
  const object *top = owner && ctx->policy ? alb_outermost_owner(owner) : NULL;
  bool is_fixed = (owner && (owner->flags & FLAG_READONLY)) || (top && top->kind != KIND_VALUE);
  if (is_fixed)
    alb_raise_at(L, where, "cannot take this %s from its owner, which is read-only",
                 alb_object_name(o, name));
  alb_require_unused(L, where, o, "hand over");
}

static void take_object(lua_State *L, int wrapper, int value, const error_path *where) {
  object *o = lua_touserdata(L, value), *owner = owner_of(o);
  const alb_type *type = where->type;
  int kind = owner ? type_of(owner)->standard : 0;
  void *held = alb_upcast(o->class->type, alb_held_type(type), alb_require(L, o));
  if (type->standard == ALB_STD_COUNTED) {
    if (!is_watched(o) || (o->flags & FLAG_INNER) || (owner && kind != ALB_STD_COUNTED))
      refuse_object(L, o, where);
    point(L, lua_touserdata(L, wrapper), held, (alb_value){0});
  } else if (kind == ALB_STD_SHARED && type->standard == kind) {
    point(L, lua_touserdata(L, wrapper), held, (alb_value){type_of(owner), alb_require(L, owner)});
  } else if (is_scripted(o) && is_deleted_by_script(o)) {
    require_deletable(L, o->class->type, where);
    alb_give_derived_to_cxx(L, value);
    point(L, lua_touserdata(L, wrapper), held, (alb_value){0});
  } else if (kind == ALB_STD_UNIQUE || is_deleted_by_script(o)) {
    require_deletable(L, o->class->type, where);
    require_takeable(L, o, where);
    if (owner && !(type_of(owner)->std_code->flags & ALB_STD_DELETES)) refuse_object(L, o, where);
    if (owner) type_of(owner)->std_code->release(alb_owning_slot(o));
    o->flags &= (uint16_t)~FLAG_FINALIZABLE;
    o->flags |= FLAG_HOSTED;
    o->kind = KIND_REFERENCE;
    o->address = (char *)watch_of(o)->address;
    point(L, lua_touserdata(L, wrapper), held, (alb_value){0});
    give_owner(L, value, wrapper);
  } else {
    refuse_object(L, o, where);
  }
}

/* A string, or a container that has no owner, is copied to the heap, as a table is. */
object *alb_push_owner(lua_State *L, context *ctx, int value, const error_path *where) {
  const alb_type *type = where->type, *held = alb_held_type(type);
  object *o = alb_to_object(L, value), *shown = alb_wrapper_of(L, value, held);
  char name[ALB_SPELLING_SIZE];
  if (shown && owner_of(shown)) {
    lua_getiuservalue(L, value, USER_PARENT);
    object *owner = alb_push_owner(L, ctx, lua_gettop(L), where);
    lua_remove(L, -2);
    return owner;
  }
  if (held->standard && !is_wrapper(o)) o = NULL;
  if (o ? is_array(o) || !alb_inherits(o->class->type, held)
        : !lua_isnoneornil(L, value) && !lua_istable(L, value) && !held->standard)
    alb_raise_mismatch(L, where, held, value);
  if (o && !alb_resolve(o)) alb_raise_gone(L, where, o);
  if (o && (o->flags & FLAG_READONLY) && !type->fields->type->target_const)
    alb_raise_at(L, where, "expected a writable object, got %s", alb_object_name(o, name));
  object *owner = o && type->standard == ALB_STD_UNIQUE ? owner_of(o) : NULL;
  if (owner && type_of(owner) == type && alb_owning_slot(o) == alb_resolve(owner)) {
    lua_getiuservalue(L, value, USER_PARENT);
    return owner;
  }
  object *wrapper = push_pointer(L, ctx, type);
  if (o && o->kind == KIND_VALUE)
    move_value(L, wrapper, value, where);
  else if (o)
    take_object(L, lua_gettop(L), value, where);
  else if (!lua_isnoneornil(L, value))
    fill_new_object(L, lua_gettop(L), value, where);
  if (o && type->standard != ALB_STD_UNIQUE && owner_of(o) == wrapper)
    replace_with_copy(L, wrapper);
  return lua_touserdata(L, -1);
}

void alb_check_handover(lua_State *L, int value, const error_path *where) {
  object *o = alb_to_object(L, value);
  if (!o || is_scripted(o)) return;
  if (where->type->standard == ALB_STD_UNIQUE && owner_of(o)) require_takeable(L, o, where);
  if (is_watched(o)) keep_links_of(L, value);
}

void alb_end_handed_over(context *ctx, alb_value object) {
  alb_invalidate(ctx->registry, object.type, object.address);
}

/* An object that C++ held already only changes its owner, so the pointers to it stay. */
void alb_store_smart_pointer(lua_State *L, target to, int value, const error_path *where) {
  context *ctx = context_at(L, to.at);
  const alb_type *type = where->type;
  if (!alb_is_passed_only(where)) alb_require_plain(L, ctx, where);
  object *owner = alb_push_owner(L, ctx, value, where);
  if (alb_require(L, owner) == alb_require_address(L, to.at)) {
    lua_pop(L, 1);
    return;
  }
  alb_check_handover(L, value, where);
  const object *given = alb_to_object(L, value);
  if (given && type->standard == ALB_STD_UNIQUE &&
      alb_is_within(lua_touserdata(L, to.at.holder), given))
    alb_raise_at(L, where, "an object cannot own itself");
  bool ends =
      type->standard == ALB_STD_UNIQUE && owner->kind == KIND_VALUE && given && !is_scripted(given);
  object *staged = push_pointer(L, ctx, type);
  if (alb_held_object(type, alb_require_address(L, to.at)))
    alb_require_replaceable(L, to.at, where);
  char *at = alb_require(L, owner);
  alb_value held = alb_true_object(ctx->registry, alb_held_type(type), alb_held_object(type, at));
  alb_swap_values(ctx->registry, type, staged->address, at, NULL);
  alb_swap_values(ctx->registry, type, staged->address, alb_require_address(L, to.at), NULL);
  if (ends) alb_end_handed_over(ctx, held);
  alb_finalize_now(L, staged);
  lua_pop(L, 2);
}
