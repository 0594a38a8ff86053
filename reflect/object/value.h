/* Constructs, copies, moves and finalizes values that lie side by side. A type that has
   `operations` does these itself. release.h destroys values together with all that they own. */
#ifndef ALBEDO_REFLECT_OBJECT_VALUE_H
#define ALBEDO_REFLECT_OBJECT_VALUE_H

#include <string.h>

#include "reflect/registry/class.h"

enum { ALB_BATCH_BYTES = 12 * 1024 };

/* So many values of this size fit in the nearest cache together. */
static inline size_t alb_batch_size(size_t size) { return ALB_BATCH_BYTES / (size + 1) + 1; }

/* Zeroes the values, and then starts them as alb_init_values does. */
void alb_construct_values(const alb_type *type, void *first, size_t count);

/* Runs the `init` hooks of values that are already zeroed. Members start before their owner. */
void alb_init_values(const alb_type *type, void *first, size_t count);

/* The same for one struct. It also starts any flexible array, and sets that array's length. */
void alb_init_object(const alb_type *type, char *object, size_t tail_count);

/* Runs the `finalize` hooks in the reverse order, and frees nothing itself. */
void alb_finalize_values(const alb_type *type, void *first, size_t count);

/* Gives a phrase such as "owns memory", or NULL if values of this type can be copied. */
const char *alb_why_uncopyable(const alb_type *type);

/* Assigns to a value that has been constructed. */
static inline void alb_copy_value(const alb_type *type, void *to, const void *from) {
  if (type->operations)
    type->operations->copy(to, from);
  else
    memmove(to, from, type->size);
}

/* `to` holds no values before, and `from` holds none after. The two must not overlap. */
void alb_move_values(alb_registry *registry, const alb_type *type, void *to, void *from,
                     size_t count);

/* Copies the values' bytes, for a caller that later forgets one of the two copies and does not
   destroy it. Gives false, and copies nothing, if some part of the type must move itself. */
static inline bool alb_duplicate_values(const alb_type *type, void *to, const void *from,
                                        size_t count) {
  if (type->traits & ALB_TRAIT_MOVE) return false;
  memcpy(to, from, count * type->size);
  return true;
}

#endif
