/* A hash table beside the tree of watches, so that finding a reference takes the same time however
   many there are. It has room for every reference that exists, so adding one cannot fail. */
#ifndef ALBEDO_BIND_OBJECT_INDEX_H
#define ALBEDO_BIND_OBJECT_INDEX_H

#include "bind/object/object.h"

static inline size_t index_start(const reference_index *index, uintptr_t address, uint64_t id,
                                 uintptr_t key) {
  return (size_t)(((address + key + (id << 4)) * UINT64_C(0x9E3779B97F4A7C15)) >> index->shift);
}

void alb_rebuild_index(context *ctx);

static ALB_INLINE alb_watch *alb_find_indexed(context *ctx, uintptr_t address, uint64_t id,
                                              uintptr_t key) {
  const reference_index *index = &ctx->index;
  if (!ALB_LIKELY(!index->is_stale)) alb_rebuild_index(ctx);
  for (size_t i = index_start(index, address, id, key);; i = (i + 1) & index->mask) {
    alb_watch *watch = index->watches[i];
    if (!watch || (watch->address == address && watch->key == key && watch->id == id)) return watch;
  }
}

static inline bool index_has_room(size_t capacity, size_t count) {
  return 4 * (count + 1) <= 3 * capacity;
}

void alb_resize_index(lua_State *L, context *ctx); /* to suit its count */

/* Makes room for one more. It may run finalizers. */
static inline void alb_reserve_index(lua_State *L, context *ctx) {
  while (!index_has_room(ctx->index.mask + 1, ctx->index.count)) alb_resize_index(L, ctx);
}

void alb_shrink_index(lua_State *L, context *ctx);

static inline size_t index_start_of(const reference_index *index, const alb_watch *watch) {
  return index_start(index, watch->address, watch->id, watch->key);
}

static inline void index_place(const reference_index *index, alb_watch *watch) {
  size_t i = index_start_of(index, watch);
  while (index->watches[i]) i = (i + 1) & index->mask;
  index->watches[i] = watch;
}

static inline void alb_add_indexed(context *ctx, alb_watch *watch) {
  ctx->index.changes++;
  if (!ctx->index.is_stale) index_place(&ctx->index, watch);
}

void alb_remove_indexed(context *ctx, const alb_watch *watch); /* if it is there */
void alb_outdate_index(context *ctx); /* for when a linked watch's keys change */

#endif
