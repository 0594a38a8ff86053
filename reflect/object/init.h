/* Runs the `init` hooks of many values at once. */
#ifndef ALBEDO_REFLECT_OBJECT_INIT_H
#define ALBEDO_REFLECT_OBJECT_INIT_H

#include "reflect/object/field.h"

enum { ALB_BATCH_BYTES = 12 * 1024 };

/* So many values lie, in memory and in the file, within the nearest cache. */
static inline size_t alb_batch_size(size_t size) { return ALB_BATCH_BYTES / (size + 1) + 1; }

void alb_init_values(const alb_type *type, char *first, size_t count);
void alb_start_values(const alb_type *type, char *first, size_t count); /* zeroes them first */

/* The length of a flexible array is all that tells how much room it has, so it is set at once. */
void alb_init_object(const alb_type *type, char *object, size_t tail_count);

#endif
