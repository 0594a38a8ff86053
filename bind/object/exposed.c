/* Lua values whose address C has seen. They are listed by address, so that a pointer which C
   hands back finds its value, and they end like any object when they are collected. Values that
   never leave Lua pay for none of this.

   Most of those that C sees are small, and die at once. So their blocks start in a *batch*, which
   has one finalizer for all. A batch lasts while most of its values do. Only a value that outlives
   its batch gets a finalizer of its own. */
#include "bind/object/policy.h"

enum {
  BATCH_SIZE = 10, /* A batch then takes less than 1 KB, which allocators give out quickly. */
  MAX_BATCHED_SIZE = 256,
  OPEN_BATCH = 1 /* in TABLE_BATCHED: the batch that has room, until the collector takes it */
};

typedef struct exposed_block {
  alb_watch watch; /* its key is the value */
  bool frees_owned;
  int batched_at; /* the value's place in TABLE_BATCHED, or 0 */
} exposed_block;

/* Nothing keeps a batch alive, so the collector's next cycle finalizes it. Its user values keep the
   values' bytes until then, while TABLE_BATCHED shows which of them scripts still have. */
typedef struct batch {
  int first, count; /* its places in TABLE_BATCHED */
  exposed_block blocks[BATCH_SIZE];
} batch;

static exposed_block *block_of(const object *value) {
  alb_watch *blocks = value->class->ctx->registry->blocks;
  return (exposed_block *)alb_watch_find(blocks, (uintptr_t)value->address, 0, (uintptr_t)value);
}

static size_t block_size(const object *value) {
  size_t size = alb_size(value);
  return size ? size : 1;
}

static void unexpose_block(alb_watch *block) {
  object *value = (object *)block->key;
  alb_registry *registry = value->class->ctx->registry;
  value->flags |= FLAG_UNSEEN;
  alb_watch_remove(&registry->blocks, block);
  alb_invalidate_range(registry, (void *)block->address, block->size);
}

static int collect_block(lua_State *L) {
  alb_watch *block = lua_touserdata(L, 1);
  if (block->linked && ((exposed_block *)block)->frees_owned) alb_collect((object *)block->key);
  if (block->linked) unexpose_block(block);
  return 0;
}

/* The value on top and the block below it keep each other alive. */
static void attach_block(lua_State *L, const object *value) {
  lua_pushvalue(L, -2);
  if (!lua_setiuservalue(L, -2, USER_PARENT)) {
    alb_push_table(L, value->class->ctx, TABLE_BLOCKS);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_rawset(L, -3);
    lua_pop(L, 1);
  }
  lua_setiuservalue(L, -2, 1);
}

static void link_block(exposed_block *block, object *value) {
  block->watch.address = (uintptr_t)value->address;
  block->watch.size = (uint32_t)block_size(value);
  block->watch.key = (uintptr_t)value;
  alb_watch_insert(&value->class->ctx->registry->blocks, &block->watch);
  value->flags &= (uint16_t)~FLAG_UNSEEN;
}

/* A finalizer may have changed either. */
static bool needs_block(const object *value) {
  return (value->flags & FLAG_UNSEEN) && value->address;
}

/* Gives the value on top a block of its own, or with `is_batched` moves it out of its batch. The
   finalizer goes on a new userdata: to give one to an old value, Lua would search through every
   younger object. */
static void list_block(lua_State *L, object *value, bool is_batched) {
  context *ctx = value->class->ctx;
  alb_table_set(L, ctx, TABLE_OBJECTS, value);
  exposed_block *block = alb_new_collected(L, ctx, sizeof *block, 1, TABLE_BLOCK_META);
  exposed_block *batched = is_batched ? block_of(value) : NULL; /* A finalizer may have moved it. */
  if (batched ? batched->batched_at : !is_batched && needs_block(value)) {
    lua_pushvalue(L, -2);
    attach_block(L, value);
    if (batched) alb_watch_remove(&ctx->registry->blocks, &batched->watch);
    link_block(block, value);
  }
  lua_pop(L, 1);
}

/* ---- Batches ---- */

static int list_survivors(lua_State *L) {
  batch *self = lua_touserdata(L, 1);
  for (int i = 0; i < self->count; i++) {
    exposed_block *block = &self->blocks[i];
    if (!block->watch.linked) continue;
    lua_getiuservalue(L, 1, i + 1);
    list_block(L, (object *)block->watch.key, true);
    lua_pop(L, 1);
  }
  return 0;
}

static bool promote_survivors(lua_State *L, const context *ctx) {
  bool was_exempt = ctx->policy && ctx->policy->exempt(L, true);
  lua_pushcfunction(L, list_survivors);
  lua_pushvalue(L, 1);
  bool is_done = lua_pcall(L, 1, 0, 0) == LUA_OK;
  if (ctx->policy) ctx->policy->exempt(L, was_exempt);
  return is_done;
}

/* The batch is at 1, and TABLE_BATCHED at 2. It gives how many values scripts still have. */
static int end_unreached(lua_State *L, batch *self) {
  int survivors = 0;
  for (int i = 0; i < self->count; i++) {
    if (!self->blocks[i].watch.linked) continue;
    if (lua_rawgeti(L, 2, self->first + i) == LUA_TNIL)
      unexpose_block(&self->blocks[i].watch);
    else
      survivors++;
  }
  lua_settop(L, 2);
  return survivors;
}

/* Setting its metatable again has the next cycle finalize it too. */
static void keep_batch(lua_State *L, const batch *self) {
  for (int i = 0; i < self->count; i++) {
    if (self->blocks[i].watch.linked) continue;
    lua_pushnil(L);
    lua_setiuservalue(L, 1, i + 1);
  }
  lua_getmetatable(L, 1);
  lua_setmetatable(L, 1);
}

/* With no memory to promote the survivors, the next cycle tries again. */
static int collect_batch(lua_State *L) {
  batch *self = lua_touserdata(L, 1);
  context *ctx = lua_touserdata(L, lua_upvalueindex(1));
  if (!ctx->registry) return 0;
  alb_push_table(L, ctx, TABLE_BATCHED);
  int survivors = end_unreached(L, self);
  if (survivors > BATCH_SIZE / 2 || (survivors && !promote_survivors(L, ctx))) {
    keep_batch(L, self);
    return 0;
  }
  lua_pushinteger(L, ctx->batches.free);
  lua_rawseti(L, 2, self->first - 1);
  ctx->batches.free = self->first;
  self->count = BATCH_SIZE; /* A state that is closing clears no weak value, so it may be open. */
  return 0;
}

/* The place before each run of places links the runs that are free. It never holds nil, so that
   freeing a run allocates nothing. TABLE_BATCHED is on top. */
static void add_free_places(lua_State *L, context *ctx) {
  int link = OPEN_BATCH + 1 + ctx->batches.runs * (BATCH_SIZE + 1);
  for (int place = link; place <= link + BATCH_SIZE; place++) {
    lua_pushinteger(L, 0);
    lua_rawseti(L, -2, place);
  }
  ctx->batches.runs++;
  ctx->batches.free = link + 1;
}

/* Pushes a new batch above TABLE_BATCHED. This may run finalizers. */
static batch *open_batch(lua_State *L, context *ctx) {
  alb_pace_collector(L, ctx, sizeof(batch));
  batch *self = lua_newuserdatauv(L, sizeof *self, BATCH_SIZE);
  lua_pushvalue(L, -2);
  if (!ctx->batches.free) add_free_places(L, ctx);
  self->count = 0;
  self->first = ctx->batches.free;
  lua_rawgeti(L, -1, self->first - 1);
  ctx->batches.free = (int)lua_tointeger(L, -1);
  lua_pop(L, 2);
  alb_push_table(L, ctx, TABLE_BATCH_META);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_rawseti(L, -3, OPEN_BATCH);
  return self;
}

static void add_to_batch(lua_State *L, int index, object *value) {
  context *ctx = value->class->ctx;
  alb_push_table(L, ctx, TABLE_BATCHED);
  lua_rawgeti(L, -1, OPEN_BATCH);
  batch *self = lua_touserdata(L, -1);
  if (!self || self->count == BATCH_SIZE) {
    lua_pop(L, 1);
    self = open_batch(L, ctx);
  }
  if (needs_block(value)) {
    exposed_block *block = &self->blocks[self->count];
    *block = (exposed_block){.batched_at = self->first + self->count};
    lua_pushvalue(L, index);
    lua_rawseti(L, -3, block->batched_at);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, ++self->count);
    link_block(block, value);
  }
  lua_pop(L, 2);
}

/* Nothing else looks for such a value in TABLE_OBJECTS, as it can hold no link and own nothing. */
static bool suits_batch(const object *value) {
  unsigned harmless =
      ALB_TRAIT_PROTECTED | ALB_TRAIT_FINITE | ALB_TRAIT_INIT | ALB_TRAIT_OPERATIONS;
  const alb_type *type = is_array(value) ? extension(value)->element : value->class->type;
  return !(type->traits & ~harmless) && alb_size(value) <= MAX_BATCHED_SIZE;
}

void alb_open_blocks(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_BLOCK_META, collect_block);
  alb_set_collector(L, ctx, TABLE_BATCH_META, collect_batch);
}

/* ---- Exposing values, and finding them again ---- */

void alb_expose(lua_State *L, int index) {
  object *o = lua_touserdata(L, index), *root = o;
  if (!(o->flags & FLAG_UNSEEN)) return;
  if (o->kind == KIND_VALUE && suits_batch(o)) {
    add_to_batch(L, lua_absindex(L, index), o);
    o->flags &= (uint16_t)~FLAG_UNSEEN;
    return;
  }
  if (o->kind == KIND_VALUE) alb_pace_collector(L, o->class->ctx, alb_size(o));
  lua_pushvalue(L, index);
  for (; is_view(root); root = parent_of(root)) replace_with_user_value(L, USER_PARENT);
  if (needs_block(root)) list_block(L, root, false);
  o->flags &= (uint16_t)~FLAG_UNSEEN;
  lua_pop(L, 1);
}

void alb_leave_batch(lua_State *L, int index) {
  object *root = alb_to_object(L, index);
  if (!root) return;
  lua_pushvalue(L, index);
  for (; is_view(root); root = parent_of(root)) replace_with_user_value(L, USER_PARENT);
  exposed_block *block = root->kind == KIND_VALUE && root->address ? block_of(root) : NULL;
  if (block && block->batched_at) list_block(L, root, true);
  lua_pop(L, 1);
}

void alb_resize_spare(object *array, size_t count) {
  alb_watch *block = &block_of(array)->watch;
  alb_invalidate_range(array->class->ctx->registry, array->address, block->size);
  extension(array)->count = (uint32_t)count;
  extension(array)->size = block->size = (uint32_t)(count * extension(array)->element->size);
  array->address[block->size] = '\0';
}

void alb_unexpose(object *value) {
  exposed_block *block = block_of(value);
  if (block) unexpose_block(&block->watch);
}

static void set_frees_owned(const object *o, bool frees_owned) {
  while (is_view(o)) o = parent_of(o);
  exposed_block *block = o->kind == KIND_VALUE ? block_of(o) : NULL;
  if (block) block->frees_owned = frees_owned;
}

void alb_note_owned_memory(const object *o) { set_frees_owned(o, true); }
void alb_disown_memory(const object *o) { set_frees_owned(o, false); }

bool alb_frees_owned_memory(const object *value) {
  const exposed_block *block = block_of(value);
  return block && block->frees_owned;
}

size_t alb_room_at(const context *ctx, const void *address) {
  const alb_watch *block = alb_watch_containing(ctx->registry->blocks, (uintptr_t)address);
  return block ? block->address + block->size - (uintptr_t)address : 0;
}

object *alb_push_block(lua_State *L, context *ctx, const void *address) {
  const alb_watch *block = alb_watch_containing(ctx->registry->blocks, (uintptr_t)address);
  object *value = block ? (object *)block->key : NULL;
  if (value && (value->flags & FLAG_EXTENDED)) extension(value)->is_spare = false;
  if (!value || value->class->ctx != ctx) return NULL;
  int batched_at = ((const exposed_block *)block)->batched_at;
  if (!batched_at) return alb_table_find(L, ctx, TABLE_OBJECTS, value) ? value : NULL;
  alb_push_table(L, ctx, TABLE_BATCHED);
  bool is_there = lua_rawgeti(L, -1, batched_at) != LUA_TNIL;
  lua_replace(L, -2);
  if (!is_there) lua_pop(L, 1);
  return is_there ? value : NULL;
}
