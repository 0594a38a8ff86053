/* The end of objects: by the collector, by <close>, by a script's call, or with the state. */
#include "albedo/serial.h"
#include "bind/object/frame.h"
#include "bind/object/link.h"
#include "reflect/object/identity.h"
#include "reflect/object/mapped.h"
#include "reflect/object/parts.h"
#include "reflect/object/release.h"
#include "reflect/object/standard.h"

static void end_value(object *value) {
  alb_cool(value);
  alb_drop_anchor(value);
  alb_unexpose(value);
  value->address = NULL;
  value->flags |= FLAG_DEAD;
}

void alb_end_moved_value(object *value, bool needs_destructor) {
  value->flags &= (uint16_t)~FLAG_FINALIZABLE;
  if (needs_destructor) alb_destroy_sources(value->class->type, value->address, 1);
  alb_disown_memory(value);
  end_value(value);
}

static ALB_INLINE void end_object(object *o, const void *address) {
  alb_registry *registry = o->class->ctx->registry;
  /* If C has already ended the object, its address may belong to a new one by now. */
  if (o->flags & FLAG_DEAD) return;
  if (o->kind == KIND_HANDLE)
    alb_invalidate_id(registry, (const alb_resolver *)watch_of(o)->address, watch_of(o)->id);
  else if (is_array(o) && watch_of(o)->size)
    alb_invalidate_range(registry, address, watch_of(o)->size);
  else if (!is_array(o) && o->class->type->cxx) /* `address` may be that of a base */
    alb_invalidate(registry, watch_of(o)->type, (const void *)watch_of(o)->address);
  else
    alb_invalidate(registry, watch_of(o)->type, address);
}

void alb_end_object(object *o, const void *address) { end_object(o, address); }

/* The reference has nothing left to do at its end, so Lua need not call its finalizer. */
void alb_end_destroyed(lua_State *L, int index, object *o, const void *address) {
  if (o->flags & FLAG_DEAD) return;
  end_object(o, address);
  if (!has_own_watch(o) || watch_of(o)->linked || is_scripted(o)) return;
  ALB_ASSERT(index > 0 && o == lua_touserdata(L, index));
  ALB_ASSERT(o->flags & FLAG_DEAD);
  o->flags &= (uint16_t)~FLAG_HOT; /* alb_cool cannot find an object that only a finalizer has. */
  context *ctx = o->class->ctx;
  ctx->index.count--;
  if (ctx->unpaid > 0) ctx->unpaid -= PACE_OVERHEAD;
  alb_drop_newest(ctx, o);
  lua_rawgeti(L, LUA_REGISTRYINDEX, o->class->metatables[false]);
  lua_setmetatable(L, index);
}

static void finalize_value(object *value) {
  shape of = alb_shape(value);
  if ((of.type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FLEXIBLE)) &&
      (alb_frees_owned_memory(value) ||
       alb_holds_mapped(value->class->ctx->registry, of.type, value->address, of.count))) {
    alb_release_values(value->class->ctx->registry, of.type, value->address, of.count);
    memset(value->address, 0, alb_size(value)); /* A finalizer may still hold a view of it. */
  } else {
    alb_parts parts = {value->class->ctx->registry, {0}};
    alb_note_parts(&parts, of.type, value->address, of.count, NULL);
    alb_finalize_values(of.type, value->address, of.count);
    alb_end_parts(&parts);
  }
  end_value(value);
}

/* A script has a C++ object as its dynamic type, which may start before the base that frees it. */
static void *as_given(const object *o, const alb_field *from) {
  const alb_function *release = from->release_function;
  const alb_type *pointer = release ? release->signature->fields->type : alb_given_type(from);
  void *base =
      pointer && pointer->target ? alb_upcast(o->class->type, pointer->target, o->address) : NULL;
  return base ? base : o->address;
}

static void free_owned(object *o) {
  const alb_field *from = extension(o)->release;
  void *address = o->address;
  alb_registry *registry = o->class->ctx->registry;
  alb_parts parts = {registry, {0}};
  if (from) alb_note_parts(&parts, alb_shape(o).type, address, alb_shape(o).count, NULL);
  void *given = from && o->class->type && o->class->type->cxx ? as_given(o, from) : address;
  if (!from) /* it was loaded */
    alb_release(registry, NULL, address);
  else if (alb_holds_mapped(registry, alb_shape(o).type, address, alb_shape(o).count))
    alb_release_values(registry, alb_shape(o).type, address, alb_shape(o).count);
  else if (!from->release && (!is_handle(o) || alb_handle_is_valid(o->class->type, address)))
    alb_invoke_hook(from->release_function, given);
  else if (from->release && from->owner->module->loads)
    from->release(given);
  alb_drop_anchor(o);
  alb_end_object(o, address);
  alb_end_parts(&parts);
}

/* What Albedo itself would free is left alone: a leak is better than a second free. */
void alb_doubt_argument(object *o, bool is_freed) {
  char *address = is_freed && !is_array(o) ? alb_resolve(o) : NULL;
  if (address) alb_doubt_object(o->class->ctx->registry, o->class->type, address);
  alb_disown_memory(o);
  bool is_loaded =
      o->kind == KIND_REFERENCE && (o->flags & FLAG_FINALIZABLE) && !extension(o)->release;
  if (!address || !is_loaded) return;
  alb_forget_owner(o);
  o->flags &= (uint16_t)~FLAG_FINALIZABLE;
}

void alb_finalize(object *o) {
  if (!(o->flags & FLAG_FINALIZABLE)) return;
  o->flags &= (uint16_t)~FLAG_FINALIZABLE;
  /* Its hooks may call back into Lua, and must not destroy it a second time. */
  context *ctx = o->class->ctx;
  frame *outer = alb_frame(ctx);
  frame call;
  void *address = o->address, *args[] = {&address};
  alb_enter(&call, outer ? outer->L : NULL, ctx, &alb_takes_pointer, args);
  if (o->kind == KIND_VALUE)
    finalize_value(o);
  else
    free_owned(o);
  alb_leave(&call, ctx);
  if (outer && call.failure) outer->failure = call.failure;
}

void alb_finalize_now(lua_State *L, object *o) {
  if (!(o->flags & FLAG_FINALIZABLE)) return;
  alb_require_unused(L, NULL, o, "finalize");
  frame call;
  alb_enter(&call, L, o->class->ctx, NULL, NULL);
  alb_finalize(o);
  alb_leave(&call, o->class->ctx);
  alb_check_callbacks(&call, o->class->ctx);
}

/* Another finalizer may still hold a plain value, which then stays usable. */
void alb_collect(object *o) {
  if (o->kind == KIND_VALUE && alb_frees_owned_memory(o)) o->flags |= FLAG_FINALIZABLE;
  alb_finalize(o);
  if (o->kind == KIND_VALUE) {
    alb_unexpose(o);
    return;
  }
  alb_unwatch(o);
  o->class->ctx->index.count--;
  o->address = NULL;
  o->flags |= FLAG_DEAD;
}

/* Cooling a hot object sets its metatable, and Lua then finalizes it once more. A reference would
   then be taken off the index's count twice, so it loses its finalizer here. */
int alb_collect_object(lua_State *L) {
  object *o = lua_touserdata(L, 1);
  alb_collect(o);
  if (o->kind != KIND_VALUE) alb_set_class_metatable(L, 1, false);
  return 0;
}

int alb_close_object(lua_State *L) {
  object *o = lua_touserdata(L, 1), *owner = is_watched(o) ? parent_of(o) : NULL;
  const alb_type *type = owner && owner->kind == KIND_VALUE ? owner->class->type : NULL;
  bool is_only = type && alb_is_smart_pointer(type) && owner->address &&
                 alb_is_sole_owner(type, owner->address);
  if (is_only) alb_require_unused(L, NULL, o, "finalize");
  alb_finalize_now(L, is_only ? owner : o);
  return 0;
}

static bool close_reference(context *ctx, alb_watch *watch) {
  object *o = alb_watched_object(ctx, watch);
  if (o) alb_collect(o);
  return o;
}

static bool close_block(context *ctx, alb_watch *block) {
  object *value = (object *)block->key;
  if (value->class->ctx != ctx) return false;
  alb_collect(value);
  return true;
}

void alb_close_objects(context *ctx) {
  alb_sweep(ctx, &ctx->registry->watches, close_reference);
  alb_sweep(ctx, &ctx->registry->blocks, close_block);
}
