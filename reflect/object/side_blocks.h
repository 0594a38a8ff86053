/* What loading makes for pointers that are not `owned`. The registry keeps track of it. */
#ifndef ALBEDO_REFLECT_OBJECT_SIDE_BLOCKS_H
#define ALBEDO_REFLECT_OBJECT_SIDE_BLOCKS_H

#include "reflect/registry/model.h"

/* A block of elements that was made for the `len` pointer at `slot`, and goes with it. */
bool alb_add_side_block(alb_registry *registry, const void *block, const void *slot);
bool alb_is_side_block(const alb_registry *registry, const void *block, const void *slot);
void alb_forget_side_block(alb_registry *registry, const void *block, const void *slot);
bool alb_has_side_blocks(const alb_registry *registry, const void *slots, size_t size);
void alb_forget_side_blocks_within(alb_registry *registry, const void *slots, size_t size);

/* For pointers that now lie `size` bytes from `to`, and did from `from`. */
void alb_move_side_blocks(alb_registry *registry, const void *from, const void *to, size_t size);

/* The one copy of a string, which lasts as long as the registry; or NULL. One that `is_new` may be
   given back. */
const char *alb_intern(alb_registry *registry, const char *text, size_t length, bool *is_new);
void alb_unintern(alb_registry *registry, const char *text);

void alb_forget_side_blocks(alb_registry *registry); /* the blocks stay their holders' */

#endif
