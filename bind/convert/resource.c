/* Copies of resources. A struct that a script copies a resource into acts as if it had stored a
   pointer: it keeps the resource alive, and its copy becomes zero when the resource ends. An owned
   handle is only kept alive, because a stale id is caught where it is used. */
#include "bind/convert/convert.h"

enum { COPY_ANCHOR = 1, COPY_MASTER, COPY_USER_VALUES = COPY_MASTER };

/* Stands for all the copies of one master copy in one anchor. They are found by their key, so C
   may reorder them. TABLE_COPIES has a table of these for each anchor, by the master's address. */
typedef struct copies {
  alb_watch watch; /* on the master copy */
  object *anchor;
  const alb_master *master;
  /* Hashes of the master's key and of all its bytes, as they were when last copied. A native reload
     that changes their layout makes them 0. */
  uint64_t key, contents;
} copies;

typedef struct search {
  identity_walk walk;
  const copies *of;
  bool writes;
  const char *replacement; /* NULL for zeros */
  size_t found;
} search;

static void match(identity_walk *walk, const alb_type *type, const char *bytes) {
  search *self = (search *)walk;
  uint64_t key = self->of->key ? self->of->key : self->of->master->hash;
  if (type != self->of->watch.type || alb_hash_of_key(type, bytes) != key) return;
  self->found++;
  if (self->writes && self->replacement) memcpy((char *)bytes, self->replacement, type->size);
  if (self->writes && !self->replacement) memset((char *)bytes, 0, type->size);
}

static size_t search_anchor(search self) {
  object *anchor = self.of->anchor;
  shape of = alb_shape(anchor);
  span elements = {0};
  self.walk.visit = match;
  if (!of.is_array && alb_resolve(anchor)) alb_walk_identities(&self.walk, of, alb_resolve(anchor));
  if (!of.is_array || !alb_span(anchor, &elements)) return self.found;
  for (size_t i = 0; i < elements.count && (self.writes || !self.found); i++)
    alb_walk_identities(&self.walk, (shape){of.type, 1, false}, alb_element(anchor, elements, i));
  return self.found;
}

/* A value that is nothing but the copy ends too. */
static void erase_copies(const copies *self) {
  object *anchor = self->anchor;
  if (self->watch.type->is_handle || !search_anchor((search){.of = self, .writes = true})) return;
  if (anchor->kind != KIND_VALUE || anchor->class->type != self->watch.type) return;
  alb_cool(anchor);
  anchor->address = NULL;
  anchor->flags = (uint16_t)((anchor->flags | FLAG_DEAD) & ~FLAG_FINALIZABLE);
}

static void master_ended(alb_watch *watch) { erase_copies(ALB_OUTER(copies, watch, watch)); }

static void master_moved(alb_watch *watch) {
  copies *self = ALB_OUTER(copies, watch, watch);
  self->key = self->contents = 0;
}

static const alb_watcher copies_watcher = {
    .ended = master_ended, .moved = master_moved, .late = true};

static uint64_t contents_of(const alb_master *master) {
  return alb_hash(master->bytes, master->watch.size);
}

void alb_update_copies(alb_registry *registry, alb_master *master, bool by_c) {
  uintptr_t address = (uintptr_t)master->bytes;
  uint64_t former_key = master->hash, contents = contents_of(master);
  if (alb_list_master(registry, master) && by_c) alb_end_children(registry, address);
  for (alb_watch *watch = alb_watch_from(registry->watches, address, 0);
       watch && watch->address == address; watch = alb_watch_after(registry->watches, watch)) {
    copies *self = watch->watcher == &copies_watcher ? ALB_OUTER(copies, watch, watch) : NULL;
    if (!self || self->contents == contents) continue;
    if (!self->key) self->key = former_key;
    search_anchor((search){.of = self, .writes = true, .replacement = master->bytes});
    self->key = master->hash;
    self->contents = contents;
  }
}

/* The anchor is going, or the state is. The resource may go next, while C still reads the anchor.
 */
static void stop_watching(context *ctx, alb_watch *watch) {
  const copies *self = ALB_OUTER(copies, watch, watch);
  alb_watch_remove(&ctx->registry->watches, watch);
  if (self->master->is_owned || alb_owner_of(ctx->registry, watch->address)) erase_copies(self);
}

static int collect_copies(lua_State *L) {
  copies *self = lua_touserdata(L, 1);
  if (self->watch.linked) stop_watching(lua_touserdata(L, lua_upvalueindex(1)), &self->watch);
  return 0;
}

void alb_open_copies(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_COPY_META, collect_copies);
}

static bool close_if_ours(context *ctx, alb_watch *watch) {
  bool is_ours = watch->watcher == &copies_watcher &&
                 ALB_OUTER(copies, watch, watch)->anchor->class->ctx == ctx;
  if (is_ours) stop_watching(ctx, watch);
  return is_ours;
}

void alb_close_copies(context *ctx) { alb_sweep(ctx, &ctx->registry->watches, close_if_ours); }

/* Pushes the anchor's table of copies, and then its entry for the master copy. */
static copies *push_copies(lua_State *L, int anchor, const alb_master *master) {
  alb_push_table(L, ((object *)lua_touserdata(L, anchor))->class->ctx, TABLE_COPIES);
  lua_pushvalue(L, anchor);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, anchor);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
  }
  lua_rawgetp(L, -1, master);
  copies *known = lua_touserdata(L, -1);
  return known && known->watch.linked ? known : NULL;
}

void alb_track_copy(lua_State *L, int holder, alb_master *master) {
  int top = lua_gettop(L);
  context *ctx = ((object *)lua_touserdata(L, holder))->class->ctx;
  alb_need_stack(L, LUA_MINSTACK);
  object *original = alb_push_master(L, ctx, master);
  int anchor = alb_push_anchor(L, (object_offset){holder, 0}).holder;
  if (!push_copies(L, anchor, master)) {
    copies *made = alb_new_collected(L, ctx, sizeof *made, COPY_USER_VALUES, TABLE_COPY_META);
    set_user_value_from(L, COPY_ANCHOR, anchor);
    set_user_value_from(L, COPY_MASTER, top + 1);
    lua_rawsetp(L, -3, master);
    alb_pin(L, anchor);
    made->key = alb_hash_of_key(master->type, alb_require(L, original));
    made->contents = contents_of(master);
    made->watch = alb_watch_like(&master->watch, &copies_watcher);
    made->anchor = lua_touserdata(L, anchor);
    made->master = master;
    alb_watch_insert(&ctx->registry->watches, &made->watch);
  }
  lua_settop(L, top);
}

/* ---- Parts of a resource ---- */

static bool is_part(const object *o) {
  return parent_of(o) && (is_view(o) || (o->flags & FLAG_INNER));
}

alb_master *alb_resource_around(object *o) {
  const alb_registry *registry = o->class->ctx->registry;
  for (; registry->masters.count; o = parent_of(o)) {
    const char *bytes = !is_array(o) && o->class->type->is_resource ? alb_resolve(o) : NULL;
    alb_master *master = bytes ? alb_master_of(registry, o->class->type, bytes) : NULL;
    if (master || !is_part(o)) return master;
  }
  return NULL;
}

/* What the elements of a borrowed struct point to is not known to be borrowed. */
static const alb_watch *lender_of(object *holder) {
  const alb_master *master = alb_resource_around(holder);
  if (master) return &master->watch;
  for (object *o = holder; (o->flags & FLAG_EXTENDED) && !(o->flags & FLAG_MOVES);
       o = parent_of(o)) {
    if (extension(o)->is_borrowed) return watch_of(o);
    if (!is_part(o)) break;
  }
  return NULL;
}

void alb_end_with_holder(lua_State *L, int holder) {
  object *part = alb_to_object(L, -1);
  if (!part || part->kind != KIND_REFERENCE || !part->address || parent_of(part) ||
      (part->flags & FLAG_FINALIZABLE) || !(is_array(part) || !alb_is_object(part->class->type)))
    return;
  const context *ctx = part->class->ctx;
  const alb_watch *lender = lender_of(lua_touserdata(L, holder));
  if (!lender || alb_room_at(ctx, part->address)) return;
  if (!alb_owner_of(ctx->registry, (uintptr_t)part->address) &&
      !alb_set_owner(ctx->registry, watch_of(part), lender, true))
    alb_raise_memory(L);
  alb_set_parent(L, -1, holder);
}

/* ---- A script's edits that free memory ---- */

/* The address of a struct that has `at` among its own bytes; NULL for any other object. */
static const char *struct_around(object *o, const char *at) {
  const char *bytes = is_array(o) ? NULL : alb_resolve(o);
  return bytes && (uintptr_t)at - (uintptr_t)bytes < o->class->type->size ? bytes : NULL;
}

/* A resource in C's own memory is the original, unless a script owns one with its key. */
static bool is_shallow_copy(const object *o, const char *bytes, const alb_master *master) {
  if ((o->flags & FLAG_EXTENDED) && (extension(o)->is_borrowed || extension(o)->is_argument))
    return true;
  if (!master) return false;
  if (master->bytes == bytes) return master->is_lent;
  return master->is_owned || alb_room_at(o->class->ctx, bytes);
}

void alb_require_original(lua_State *L, object *o, const char *at, const error_path *where) {
  alb_registry *registry = o->class->ctx->registry;
  for (; o; o = parent_of(o)) {
    const char *bytes = struct_around(o, at);
    if (!bytes) continue;
    const alb_type *type = o->class->type;
    const alb_master *master = type->is_resource ? alb_master_of(registry, type, bytes) : NULL;
    if (is_shallow_copy(o, bytes, master))
      alb_raise_at(L, where, "this %s is a copy that shares memory with another: change that one",
                   type->name);
    if (master && master->bytes != bytes) alb_invalidate(registry, type, master->bytes);
  }
}

void alb_follow_edit(object *o) {
  alb_registry *registry = o->class->ctx->registry;
  for (; o && registry->masters.count; o = parent_of(o)) {
    const char *bytes = !is_array(o) && o->class->type->is_resource ? alb_resolve(o) : NULL;
    alb_master *master = bytes ? alb_master_at(registry, bytes) : NULL;
    if (master) alb_update_copies(registry, master, false);
  }
}

/* ---- Copying ---- */

typedef struct copier {
  identity_walk walk;
  lua_State *L;
  context *ctx;
  object_offset to;
  int from;
} copier;

/* A resource inside another gets a master copy when it is first copied, to end with the outer. */
static alb_master *lend_part(const copier *copy, const alb_type *type, const char *bytes) {
  alb_registry *registry = copy->ctx->registry;
  alb_master *whole = alb_resource_around(lua_touserdata(copy->L, copy->from));
  if (!whole || alb_key_is_zero(type, bytes)) return NULL;
  alb_push_master(copy->L, copy->ctx, whole);
  alb_master *part = alb_require_new_master(copy->L, copy->ctx, type);
  memcpy(part->bytes, bytes, type->size);
  part->is_lent = true;
  alb_push_master(copy->L, copy->ctx, part);
  alb_adopt(copy->L, lua_gettop(copy->L) - 1, NULL);
  alb_list_master(registry, part);
  return part;
}

static void track(identity_walk *walk, const alb_type *type, const char *bytes) {
  const copier *copy = (const copier *)walk;
  int top = lua_gettop(copy->L);
  alb_master *master = alb_master_of(copy->ctx->registry, type, bytes);
  if (!master && type->is_resource) master = lend_part(copy, type, bytes);
  if (master && type->is_handle && !type->is_valid) master->is_stored = true;
  if (master && (type->is_resource || master->is_owned))
    alb_track_copy(copy->L, copy->to.holder, master);
  lua_settop(copy->L, top);
}

/* A walk may run finalizers, which may move the object. */
static const char *push_bytes(lua_State *L, object_offset at, size_t size) {
  void *bytes = lua_newuserdatauv(L, size, 0);
  return memcpy(bytes, alb_require_address(L, at), size);
}

void alb_begin_copy(lua_State *L, object_offset to, object_offset from, const error_path *where) {
  const alb_type *type = where->type;
  copier copy = {{track}, L, context_at(L, to), to, from.holder};
  alb_need_stack(L, LUA_MINSTACK);
  if (type->is_resource && alb_master_at(copy.ctx->registry, alb_require_address(L, to)))
    alb_raise_at(L, where, "this %s holds a resource, so it cannot be replaced", type->name);
  alb_walk_identities(&copy.walk, (shape){type, 1, false}, push_bytes(L, from, type->size));
  lua_pop(L, 1);
  push_bytes(L, to, type->size);
}

static void forget_if_gone(identity_walk *walk, const alb_type *type, const char *bytes) {
  const copier *copy = (const copier *)walk;
  lua_State *L = copy->L;
  alb_registry *registry = copy->ctx->registry;
  const alb_master *master = alb_master_of(registry, type, bytes);
  if (!master || !(type->is_resource || master->is_owned)) return;
  int top = lua_gettop(L);
  copies *known = push_copies(L, alb_push_anchor(L, copy->to).holder, master);
  if (known && !search_anchor((search){.of = known})) {
    alb_watch_remove(&registry->watches, &known->watch);
    alb_hold_for_c(L, copy->ctx);
    lua_pushnil(L);
    lua_rawsetp(L, -3, master);
  }
  lua_settop(L, top);
}

void alb_end_copy(lua_State *L, object_offset to, const alb_type *type) {
  copier copy = {{forget_if_gone}, L, context_at(L, to), to, 0};
  alb_walk_identities(&copy.walk, (shape){type, 1, false}, lua_touserdata(L, -1));
  lua_pop(L, 1);
}

static void adopt(identity_walk *walk, const alb_type *type, const char *bytes) {
  const copier *copy = (const copier *)walk;
  alb_master *master = type->is_valid ? NULL : alb_find_master(copy->ctx->registry, type, bytes);
  if (master && alb_has_ended(master))
    alb_unlist_master(copy->ctx->registry, master);
  else if (master && type->is_resource)
    alb_track_copy(copy->L, copy->to.holder, master);
  else if (master)
    master->is_stored = true;
}

/* A Lua value does not move. */
void alb_adopt_copies(lua_State *L, int index) {
  object *value = lua_touserdata(L, index);
  copier copy = {{adopt}, L, value->class->ctx, {index, 0}, 0};
  alb_walk_identities(&copy.walk, alb_shape(value), alb_require(L, value));
}
