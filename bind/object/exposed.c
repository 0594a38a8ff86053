/* Lua values whose address C has seen. They are listed by address, so that a pointer which C
   hands back finds its value, and they end like any object when they are collected. Values that
   never leave Lua pay for none of this. */
#include "bind/object/object.h"

typedef struct exposed_block {
  alb_watch watch; /* its key is the value */
  bool frees_owned;
} exposed_block;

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

void alb_open_blocks(lua_State *L, context *ctx) {
  alb_set_collector(L, ctx, TABLE_BLOCK_META, collect_block);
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

/* The finalizer goes on a new userdata: to give one to an old value, Lua would search through
   every younger object. */
static void list_block(lua_State *L, object *value) {
  context *ctx = value->class->ctx;
  alb_table_set(L, ctx, TABLE_OBJECTS, value);
  alb_watch *block = alb_new_collected(L, ctx, sizeof(exposed_block), 1, TABLE_BLOCK_META);
  if ((value->flags & FLAG_UNSEEN) && value->address) { /* a finalizer may have changed either */
    lua_pushvalue(L, -2);
    attach_block(L, value);
    block->address = (uintptr_t)value->address;
    block->size = (uint32_t)block_size(value);
    block->key = (uintptr_t)value;
    alb_watch_insert(&ctx->registry->blocks, block);
    value->flags &= (uint16_t)~FLAG_UNSEEN;
  }
  lua_pop(L, 1);
}

void alb_expose(lua_State *L, int index) {
  object *o = lua_touserdata(L, index), *root = o;
  if (!(o->flags & FLAG_UNSEEN)) return;
  if (o->kind == KIND_VALUE) alb_pace_collector(L, o->class->ctx, alb_size(o));
  lua_pushvalue(L, index);
  for (; is_view(root); root = parent_of(root)) replace_with_user_value(L, USER_PARENT);
  if ((root->flags & FLAG_UNSEEN) && root->address) list_block(L, root);
  o->flags &= (uint16_t)~FLAG_UNSEEN;
  lua_pop(L, 1);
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
  return block && alb_table_find(L, ctx, TABLE_OBJECTS, (void *)block->key) ? lua_touserdata(L, -1)
                                                                            : NULL;
}
