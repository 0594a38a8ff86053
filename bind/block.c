/* Lua values whose address C has seen. They are listed by address, so that a pointer which C
   hands back finds its value, and they end like any object when they are collected. Values that
   never leave Lua pay for none of this. */
#include "bind/object.h"

static size_t block_size(const object *value) {
  size_t size = alb_size(value);
  return size ? size : 1;
}

static void list_block(lua_State *L, object *value) {
  context *ctx = value->class->ctx;
  alb_table_set(L, ctx, TABLE_OBJECTS, value);
  alb_set_class_metatable(L, -1, true);
  alb_watch *block = alb_allocate(&ctx->registry->memory, sizeof *block);
  if (!block) alb_raise_memory(L);
  block->address = (uintptr_t)value->address;
  block->size = (uint32_t)block_size(value);
  block->key = (uintptr_t)value;
  alb_watch_insert(&ctx->registry->blocks, block);
  value->flags &= (uint16_t)~FLAG_UNSEEN;
}

void alb_expose(lua_State *L, int index) {
  object *o = lua_touserdata(L, index), *root = o;
  if (!(o->flags & FLAG_UNSEEN)) return;
  alb_pace_collector(L, o->class->ctx, o->kind == KIND_VALUE ? alb_size(o) : 0);
  lua_pushvalue(L, index);
  for (; is_view(root); root = parent_of(root)) {
    lua_getiuservalue(L, -1, USER_PARENT);
    lua_remove(L, -2);
  }
  if ((root->flags & FLAG_UNSEEN) && root->address) list_block(L, root);
  o->flags &= (uint16_t)~FLAG_UNSEEN;
  lua_pop(L, 1);
}

void alb_withdraw(object *value) {
  if (value->flags & FLAG_UNSEEN) return;
  alb_registry *registry = value->class->ctx->registry;
  alb_watch *block =
      alb_watch_find(registry->blocks, (uintptr_t)value->address, 0, (uintptr_t)value);
  value->flags |= FLAG_UNSEEN;
  if (!block) return;
  alb_watch_remove(&registry->blocks, block);
  alb_invalidate_range(registry, (void *)block->address, block->size);
  alb_free(&registry->memory, block, sizeof *block);
}

size_t alb_room_at(const context *ctx, const void *address) {
  const alb_watch *block = alb_watch_containing(ctx->registry->blocks, (uintptr_t)address);
  return block ? block->address + block->size - (uintptr_t)address : 0;
}

object *alb_push_block(lua_State *L, context *ctx, const void *address) {
  const alb_watch *block = alb_watch_containing(ctx->registry->blocks, (uintptr_t)address);
  if (!block) return NULL;
  if (alb_table_get(L, ctx, TABLE_OBJECTS, (void *)block->key) != LUA_TNIL)
    return lua_touserdata(L, -1);
  lua_pop(L, 1);
  return NULL;
}
