#include "bind/object/index.h"

enum { FEWEST_BITS = 3 };

/* Making the userdata may run finalizers, which may make references and resize the index. */
void alb_resize_index(lua_State *L, context *ctx) {
  reference_index *index = &ctx->index;
  unsigned bits = FEWEST_BITS;
  while (!index_has_room((size_t)1 << bits, index->count)) bits++;
  size_t capacity = (size_t)1 << bits, size = capacity * sizeof(alb_watch *);
  alb_watch **watches = (alb_watch **)memset(lua_newuserdatauv(L, size, 0), 0, size);
  if (index_has_room(capacity, index->count)) {
    reference_index old = *index;
    alb_table_set(L, ctx, TABLE_PINS, index); /* Once the key is there, this collects nothing. */
    index->watches = watches;
    index->mask = capacity - 1;
    index->shift = 64 - bits;
    for (size_t i = 0; old.watches && !old.is_stale && i <= old.mask; i++)
      if (old.watches[i]) index_place(index, old.watches[i]);
  }
  lua_pop(L, 1);
}

/* TABLE_OBJECTS has an entry for each reference, and so has grown and shrinks with the index. */
void alb_shrink_index(lua_State *L, context *ctx) {
  enum { WORTH_SHRINKING = 256, SPARSE = 8 };
  if (ctx->index.mask < WORTH_SHRINKING || ctx->index.count > ctx->index.mask / SPARSE) return;
  alb_resize_index(L, ctx);
  alb_push_table(L, ctx, TABLE_OBJECTS);
  alb_shrink_table(L);
  alb_replace_table(L, ctx, TABLE_OBJECTS);
}

/* Each later entry that could no longer be found moves back into the gap. */
void alb_remove_indexed(context *ctx, const alb_watch *watch) {
  const reference_index *index = &ctx->index;
  alb_watch **watches = index->watches;
  size_t mask = index->mask, gap = index_start_of(index, watch);
  if (index->is_stale) return;
  for (; watches[gap] != watch; gap = (gap + 1) & mask)
    if (!watches[gap]) return;
  for (size_t i = (gap + 1) & mask; watches[i]; i = (i + 1) & mask) {
    if (((i - index_start_of(index, watches[i])) & mask) < ((i - gap) & mask)) continue;
    watches[gap] = watches[i];
    gap = i;
  }
  watches[gap] = NULL;
}

void alb_outdate_index(context *ctx) { ctx->index.is_stale = true; }

static bool place_if_ours(context *ctx, alb_watch *watch) {
  if (watch->key && alb_watched_object(ctx, watch)) index_place(&ctx->index, watch);
  return false;
}

void alb_rebuild_index(context *ctx) {
  memset((void *)ctx->index.watches, 0, (ctx->index.mask + 1) * sizeof(alb_watch *));
  ctx->index.is_stale = false;
  alb_sweep(ctx, &ctx->registry->watches, place_if_ours);
}
