/* References and handles: one userdata for each host object, type and constness, each with a
   watch that tells it when the object ends. */
#include "bind/object/index.h"
#include "bind/object/link.h"

static const alb_watcher own_watcher, promoted_watcher;

static object *object_of(alb_watch *watch) {
  return watch->watcher == &own_watcher ? &ALB_OUTER(watched, watch, watch)->base.base
                                        : ALB_OUTER(promoted_watch, watch, watch)->member;
}

static void object_ended(alb_watch *watch) {
  object *o = object_of(watch);
  alb_remove_indexed(o->class->ctx, watch);
  o->address = NULL;
  if (extension(o)->is_parent) {
    alb_end_members(o);
    o->class->ctx->keeping.has_strays = true;
  }
  if (extension(o)->is_kept) alb_stop_keeping(o);
  if (o->flags & FLAG_HOT) alb_cool(o);
  if (parent_of(o)) alb_cool(parent_of(o));
  if ((o->flags & FLAG_PINNED) || ((o->flags & FLAG_FINALIZABLE) && extension(o)->is_parent))
    alb_drop_anchor(o);
  o->flags = (uint16_t)((o->flags | FLAG_DEAD) & ~FLAG_FINALIZABLE);
}

static void object_moved(alb_watch *watch) {
  object *o = object_of(watch);
  alb_outdate_index(o->class->ctx);
  if (o->address) o->address = (char *)watch->address;
}

static const alb_watcher own_watcher = {
    .ended = object_ended, .moved = object_moved, .offer_members = alb_offer_members};
static const alb_watcher promoted_watcher = {.ended = object_ended, .moved = object_moved};

object *alb_watched_object(const context *ctx, alb_watch *watch) {
  if (watch->watcher != &own_watcher && watch->watcher != &promoted_watcher) return NULL;
  object *o = object_of(watch);
  return o->class->ctx == ctx ? o : NULL;
}

void alb_unwatch(object *o) {
  alb_watch *watch = watch_of(o);
  if (!watch->linked) return;
  alb_remove_indexed(o->class->ctx, watch);
  alb_watch_remove(&o->class->ctx->registry->watches, watch);
  alb_end_members(o);
}

/* A class's address is aligned, which leaves three low bits for constness and the kind of
   object. */
static uintptr_t identity_key(const klass *class, shape of, unsigned flags, bool has_id) {
  bool special = has_id || (flags & (FLAG_UNSIZED | FLAG_SINGLE));
  uintptr_t element = of.is_array ? 8 * (uintptr_t)of.type : 0;
  return ((uintptr_t) class + element) | (flags & FLAGS_CONST) | (uintptr_t)special << 2;
}

static ALB_INLINE alb_watch describe(const klass *class, shape of, const void *address,
                                     unsigned flags) {
  uint64_t size = (uint64_t)of.count * of.type->size; /* Each is at most ALB_MAX_SIZE. */
  if (size > UINT32_MAX) size = UINT32_MAX;
  bool is_whole = !of.is_array && of.type->kind != ALB_KIND_VOID;
  return (alb_watch){.address = (uintptr_t)address,
                     .id = of.is_array ? of.count : 0,
                     .key = identity_key(class, of, flags, false),
                     .watcher = &own_watcher,
                     .type = is_whole ? of.type : NULL,
                     .size = (uint32_t)size};
}

void alb_rewatch(object *o) {
  alb_watch *watch = watch_of(o), **tree = &o->class->ctx->registry->watches;
  alb_watch fresh =
      describe(o->class, alb_shape(o), (void *)watch->address, o->flags & FLAGS_CONST);
  uintptr_t key = watch->key ? fresh.key | (watch->key & 4) : 0;
  fresh.watcher = watch->watcher;
  alb_outdate_index(o->class->ctx);
  alb_watch_remove(tree, watch);
  if (!watch->has_id) *watch = fresh;
  watch->key = key;
  alb_watch_insert(tree, watch);
}

/* The object is stale, or only waits for its finalizer. It keeps its watch. */
static ALB_NOINLINE void give_up_identity(context *ctx, alb_watch *watch) {
  alb_remove_indexed(ctx, watch);
  alb_watch_remove(&ctx->registry->watches, watch);
  watch->key = 0;
  alb_watch_insert(&ctx->registry->watches, watch);
}

static ALB_INLINE object *push_existing(lua_State *L, const klass *class, uintptr_t address,
                                        uint64_t id, uintptr_t key) {
  context *ctx = class->ctx;
  alb_watch *watch = alb_find_indexed(ctx, address, id, key);
  object *o = watch ? object_of(watch) : NULL;
  if (!o || o->class != class) return NULL;
  bool is_stale = o->kind == KIND_CONTAINED && !alb_resolve(o);
  if (ALB_LIKELY(!is_stale && extension(o)->kept_at)) {
    alb_push_table(L, ctx, TABLE_KEPT);
    lua_rawgeti(L, -1, extension(o)->kept_at);
    lua_replace(L, -2);
    ALB_ASSERT(lua_touserdata(L, -1) == o);
    return o;
  }
  if (!is_stale && alb_table_find(L, ctx, TABLE_OBJECTS, o)) return o;
  give_up_identity(ctx, watch);
  return NULL;
}

bool alb_has_reference(const klass *class, const void *address, unsigned flags) {
  return alb_find_indexed(class->ctx, (uintptr_t)address, 0,
                          identity_key(class, shape_of(class->type), flags, false));
}

static ALB_INLINE object *new_unlisted(lua_State *L, klass *class, object_kind kind,
                                       unsigned flags) {
  context *ctx = class->ctx;
  /* What is kept counts as live too. Once no more can be, a stream of references pays for that. */
  alb_pace_collector(L, ctx, (ctx->keeping.cycles_full ? 8 : 1) * sizeof(watched));
  alb_reserve_index(L, ctx);
  extended *made = alb_new_extended(L, class, kind, sizeof(watched) - sizeof(extended));
  ctx->index.count++;
  made->count = 1;
  made->base.flags |= (uint16_t)flags;
  return &made->base;
}

static object *new_watched(lua_State *L, context *ctx, shape of, object_kind kind, unsigned flags) {
  object *o = new_unlisted(L, alb_class_for(L, ctx, of), kind, flags);
  alb_set_shape(extension(o), of);
  alb_table_set(L, ctx, TABLE_OBJECTS, o);
  return o;
}

/* `watch` is the object's, and has been filled in. */
static ALB_INLINE void start_watching(object *o, alb_watch *watch, const alb_type *element,
                                      const void *address) {
  context *ctx = o->class->ctx;
  o->address = (char *)address;
  if ((uintptr_t)address & (element->align - 1)) o->flags |= FLAG_MISALIGNED;
  alb_add_indexed(ctx, watch);
  alb_watch_insert(&ctx->registry->watches, watch);
}

void alb_watch_promoted(object *o) {
  alb_watch *watch = watch_of(o);
  *watch = describe(o->class, alb_shape(o), o->address, o->flags & FLAGS_CONST);
  watch->watcher = &promoted_watcher;
  start_watching(o, watch, alb_shape(o).type, o->address);
}

bool alb_push_reference_at(lua_State *L, context *ctx, uintptr_t address, const alb_type *type) {
  alb_watch *tree = ctx->registry->watches, *watch = alb_watch_from(tree, address, 0);
  object *best = NULL;
  for (; watch && watch->address == address; watch = alb_watch_after(tree, watch)) {
    object *o = alb_watched_object(ctx, watch);
    if (!o || watch->has_id || (type && watch->type != type) ||
        !alb_table_find(L, ctx, TABLE_OBJECTS, o))
      continue;
    if (best) lua_remove(L, -2);
    best = o;
    if (o->flags & FLAG_FINALIZABLE) break; /* the owning reference is the one to keep alive */
  }
  return best || alb_push_light(L, ctx, type, address, ANY_CONSTNESS);
}

bool alb_push_derived_reference(lua_State *L, context *ctx, const alb_type *base,
                                const void *address, unsigned flags) {
  alb_watch *tree = ctx->registry->watches, *watch = alb_watch_from(tree, (uintptr_t)address, 0);
  const object *best = NULL;
  for (; watch && watch->address == (uintptr_t)address; watch = alb_watch_after(tree, watch)) {
    const object *o = alb_watched_object(ctx, watch);
    if (o && o->address && watch->type != base && (o->flags & FLAGS_CONST) == flags &&
        alb_derives_from(watch->type, best ? best->class->type : base))
      best = o;
  }
  return best && alb_table_find(L, ctx, TABLE_OBJECTS, best);
}

const alb_type *alb_known_subtype(const context *ctx, const alb_type *type, const void *address) {
  alb_watch *tree = ctx->registry->watches, *watch = alb_watch_from(tree, (uintptr_t)address, 0);
  for (; watch && watch->address == (uintptr_t)address; watch = alb_watch_after(tree, watch))
    if (alb_derives_from(watch->type, type)) type = watch->type;
  return type;
}

bool alb_is_within(const object *o, const object *ancestor) {
  /* Otherwise each step along a list of `owned` nodes would walk back to its head. */
  if (ancestor && (ancestor->flags & FLAG_EXTENDED) && !extension(ancestor)->is_parent)
    return o == ancestor;
  while (o && o != ancestor) o = parent_of(o);
  return o;
}

/* A borrowed object keeps its owner alive however a script comes by it. */
static void rejoin_owner(lua_State *L, context *ctx, object *o) {
  const alb_watch *owner = alb_owner_of(ctx->registry, watch_of(o)->address);
  if (!owner || owner->has_id) return;
  if (!alb_push_block(L, ctx, (const void *)owner->address) &&
      !alb_push_reference_at(L, ctx, owner->address, owner->type))
    return;
  if (!alb_is_within(lua_touserdata(L, -1), o)) alb_set_parent(L, -2, -1);
  lua_pop(L, 1);
}

static object *push_awaited(lua_State *L, context *ctx, const klass *class, shape of,
                            const void *address, unsigned flags) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a context always has its array class. */
  object *o = class->has_been_light
                  ? alb_push_light(L, ctx, of.type, (uintptr_t)address, flags & FLAGS_CONST)
                  : NULL;
  if (o) {
    alb_promote(L);
    return o;
  }
  o = new_watched(L, ctx, of, KIND_REFERENCE, flags | FLAG_HOSTED);
  if (!ctx->listener.awaited) {
    o->flags |= FLAG_DEAD;
    return o;
  }
  alb_watch *watch = &((watched *)o)->watch;
  *watch = describe(class, of, address, flags);
  start_watching(o, watch, of.type, address);
  if (!(flags & FLAG_INNER) && watch->type && watch->type->borrowed) rejoin_owner(L, ctx, o);
  return o;
}

/* Making a userdata may run finalizers, and one of them may free this very object. */
static ALB_NOINLINE object *push_unknown(lua_State *L, context *ctx, shape of, const void *address,
                                         unsigned flags) {
  if (of.count > ALB_MAX_SIZE)
    alb_raise(L, "an array of %zu elements is over the limit of %d", of.count, ALB_MAX_SIZE);
  uintptr_t outer = ctx->listener.awaited;
  ctx->listener.awaited = (uintptr_t)address;
  const klass *class = alb_class_for(L, ctx, of);
  object *o = push_awaited(L, ctx, class, of, address, flags);
  ctx->listener.awaited = outer;
  return o;
}

static ALB_INLINE object *push_reference(lua_State *L, context *ctx, shape of, const void *address,
                                         unsigned flags) {
  const klass *class = of.is_array ? ctx->array_class : alb_known_class(L, ctx, of.type);
  object *o = class ? push_existing(L, class, (uintptr_t)address, of.is_array ? of.count : 0,
                                    identity_key(class, of, flags, false))
                    : NULL;
  if (!o) o = push_unknown(L, ctx, of, address, flags);
  if (!(flags & FLAG_INNER)) o->flags &= (uint16_t)~FLAG_INNER;
  return o;
}

object *alb_push_reference(lua_State *L, context *ctx, shape of, const void *address,
                           unsigned flags) {
  return push_reference(L, ctx, of, address, flags);
}

object *alb_push_object_at(lua_State *L, context *ctx, const alb_type *type, const void *address,
                           unsigned flags) {
  object *o = push_reference(L, ctx, (shape){type, 1, false}, address, flags);
  alb_keep(L, o);
  return o;
}

static ALB_INLINE object *push_kept(lua_State *L, context *ctx, const alb_type *type,
                                    uintptr_t address, uint64_t id, unsigned flags, bool has_id) {
  const klass *class = alb_known_class(L, ctx, type);
  if (!class) return NULL;
  object *o =
      push_existing(L, class, address, id, identity_key(class, shape_of(type), flags, has_id));
  if (!o) return NULL;
  if (!extension(o)->is_kept && !(o->flags & FLAG_FINALIZABLE) &&
      extension(o)->used_in != ctx->keeping.cycle) {
    lua_pop(L, 1);
    return NULL;
  }
  extension(o)->used_in = ctx->keeping.cycle;
  o->flags &= (uint16_t)~FLAG_INNER;
  return o;
}

object *alb_push_kept_object(lua_State *L, context *ctx, const alb_type *type, const void *address,
                             unsigned flags) {
  return push_kept(L, ctx, type, (uintptr_t)address, 0, flags, false);
}

object *alb_push_kept_handle(lua_State *L, context *ctx, const alb_type *type,
                             const alb_resolver *resolver, uint64_t id, unsigned flags) {
  return push_kept(L, ctx, type, (uintptr_t)resolver, id, flags, true);
}

void alb_push_handle(lua_State *L, context *ctx, const alb_type *type, const alb_resolver *resolver,
                     uint64_t id, unsigned flags) {
  const klass *class = alb_class_of(L, ctx, type);
  uintptr_t key = identity_key(class, shape_of(type), flags, true);
  object *o = push_existing(L, class, (uintptr_t)resolver, id, key);
  if (!o) {
    o = new_watched(L, ctx, shape_of(type), KIND_HANDLE, flags | FLAG_MOVES);
    *watch_of(o) = (alb_watch){.address = (uintptr_t)resolver,
                               .id = id,
                               .key = key,
                               .watcher = &own_watcher,
                               .has_id = true};
    start_watching(o, watch_of(o), type, NULL);
  }
  alb_keep(L, o);
}

object *alb_reserve_owned_struct(lua_State *L, klass *class, unsigned flags) {
  object *o = new_unlisted(L, class, KIND_REFERENCE, flags | FLAG_HOSTED);
  alb_add_newest(L, class->ctx, o);
  return o;
}

void alb_reserve_owned(lua_State *L, context *ctx, shape of, unsigned flags) {
  alb_set_shape(extension(alb_reserve_owned_struct(L, alb_class_for(L, ctx, of), flags)), of);
}

static ALB_INLINE void start_owning(object *o, const alb_field *from) {
  o->flags = (uint16_t)((o->flags | FLAG_FINALIZABLE) & ~FLAG_INNER);
  extension(o)->release = from;
}

/* A callback may have met the object already. That reference then takes the reserved one's slot. */
static ALB_NOINLINE bool own_existing(lua_State *L, int index, const object *reserved,
                                      const alb_field *from) {
  const alb_watch *wanted = watch_of(reserved);
  index = lua_absindex(L, index);
  object *o = push_existing(L, reserved->class, wanted->address, wanted->id, wanted->key);
  if (!o) return false;
  lua_replace(L, index);
  alb_unpin(L, index);
  o->kind = KIND_REFERENCE;
  alb_forget_owner(o);
  o->address = (char *)wanted->address;
  start_owning(o, from);
  return true;
}

static ALB_INLINE void fill_owned(lua_State *L, int index, object *o, shape of, void *address,
                                  const alb_field *from) {
  alb_watch *watch = &((watched *)o)->watch;
  *watch = describe(o->class, of, address, o->flags);
  if (alb_find_indexed(o->class->ctx, watch->address, watch->id, watch->key) &&
      own_existing(L, index, o, from))
    return;
  start_owning(o, from);
  start_watching(o, watch, of.type, address);
}

void alb_fill_owned_struct(lua_State *L, int index, object *o, void *address,
                           const alb_field *from) {
  fill_owned(L, index, o, (shape){o->class->type, 1, false}, address, from);
}

void alb_fill_owned(lua_State *L, int index, void *address, size_t count, const alb_field *from) {
  object *o = lua_touserdata(L, index);
  if (is_array(o)) extension(o)->count = (uint32_t)(count < ALB_MAX_SIZE ? count : ALB_MAX_SIZE);
  fill_owned(L, index, o, alb_shape(o), address, from);
}

alb_watch alb_watch_for(object *o, const alb_watcher *watcher) {
  while (is_view(o) && (o->flags & FLAG_MOVES)) o = parent_of(o);
  if (is_watched(o)) return alb_watch_like(watch_of(o), watcher);
  return (alb_watch){.address = (uintptr_t)alb_resolve(o),
                     .watcher = watcher,
                     .type = o->class->type,
                     .size = (uint32_t)alb_size(o)};
}

void alb_adopt(lua_State *L, int owner, const alb_field *via) {
  object *child = alb_to_object(L, -1), *parent = alb_to_object(L, owner);
  if (!child || !parent || child->kind != KIND_REFERENCE) return;
  if (via && !is_array(child) && !(child->flags & FLAG_INNER)) extension(child)->via = via;
  if (parent_of(child) == parent) return;
  context *ctx = child->class->ctx;
  bool has_owner = alb_owner_of(ctx->registry, watch_of(child)->address);
  if (!child->address || (has_owner && !via) || alb_is_within(parent, child)) return;
  if ((child->flags & FLAG_INNER) || alb_room_at(ctx, child->address)) return;
  alb_expose(L, owner);
  alb_require(L, parent);
  alb_watch owner_watch = alb_watch_for(parent, NULL);
  if (!child->address) return;
  if (!alb_set_owner(ctx->registry, watch_of(child), &owner_watch, true)) alb_raise_memory(L);
  bool was_pinned = child->flags & FLAG_PINNED;
  alb_set_parent(L, -1, owner);
  child->flags &= (uint16_t)~FLAG_PINNED;
  if (was_pinned) alb_pin(L, lua_gettop(L));
  alb_keep(L, child);
}
