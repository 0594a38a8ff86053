/* Opens images from the heap, where the sanitizer sees any step outside them. It serves the tests
   and the fuzzer. */
#ifndef IMAGE_FORGING_H
#define IMAGE_FORGING_H

#include <stdio.h>
#include <stdlib.h>

#include "reflect/image/format.h"
#include "reflect/object/mapped.h"

/* Makes the size and the checksums right, so that damage reaches all that lies behind them. */
static inline void reseal(char *bytes, size_t size) {
  if (size < HEADER_BYTES) return;
  uint64_t tables = alb_word_at(bytes, HEADER_LAYOUT);
  alb_set_word(bytes, HEADER_SIZE, size);
  if (tables >= HEADER_BYTES && tables <= size) {
    size_t data = (size_t)tables - HEADER_BYTES;
    alb_set_word(bytes, HEADER_DATA_HASH, alb_hash(bytes + HEADER_BYTES, data));
    alb_set_word(bytes, HEADER_TABLES_HASH, alb_hash(bytes + tables, size - (size_t)tables));
  }
  alb_set_word(bytes, HEADER_HASH, alb_hash(bytes, HEADER_BYTES - WORD_BYTES));
}

static inline void free_copy(char *bytes, size_t size) { (void)size, free(bytes); }

static inline void *open_copy(alb_registry *registry, const void *bytes, size_t size,
                              bool is_forged, unsigned flags, alb_error *error) {
  char *copy = memcpy(malloc(size + !size), bytes, size);
  if (is_forged) reseal(copy, size);
  alb_job job;
  alb_start_image_job(&job, registry, &(alb_serial_options){.flags = flags});
  void *root = alb_open_image_bytes(&job, copy, size, free_copy, NULL);
  alb_job_end(&job, error);
  return root;
}

typedef struct tour {
  alb_registry *registry;
  const alb_mapping *mapping;
  alb_map seen;
} tour;

static inline bool is_inside(const tour *self, const char *at, size_t size) {
  size_t offset = (uintptr_t)at - (uintptr_t)self->mapping->start;
  return offset <= self->mapping->size && size <= self->mapping->size - offset;
}

/* Follows every pointer and length as C would, with none of the reader's code. */
static inline bool stays_inside(tour *self, alb_cursor value) { // NOLINT(misc-no-recursion)
  const alb_type *type = value.type;
  if (!is_inside(self, value.at, type->size)) return false;
  if (alb_is_record(type)) {
    for (const alb_field *field = type->fields; field < type->fields + type->count; field++)
      if (alb_is_active(field, alb_tagged_union(value.field), value.at) &&
          !stays_inside(self, alb_field_cursor(&value, field)))
        return false;
    return true;
  }
  if (type->kind != ALB_KIND_POINTER && type->kind != ALB_KIND_ARRAY) return true;
  bool is_pointer = type->kind == ALB_KIND_POINTER;
  alb_cursor element = {type->target, is_pointer ? alb_load_pointer(value.at) : value.at,
                        .field = NULL};
  size_t count = is_pointer ? 1 : type->count;
  if (!element.at || element.type->kind == ALB_KIND_FUNCTION) return true;
  if (is_pointer && alb_map_find(&self->seen, value.at, 0)) return true;
  if (is_pointer) alb_map_put(&self->registry->memory, &self->seen, value.at, 0, value.at);
  if (!is_inside(self, element.at, 1)) return false;
  if (alb_is_sequence(value.field))
    count = alb_length_of(value.field, value.at - value.field->offset);
  else if (alb_is_terminated(value.field))
    count = alb_terminated_count(element.at);
  else if (is_pointer && element.type->kind == ALB_KIND_CHAR)
    count = strlen(element.at) + 1;
  else if (is_pointer)
    element = alb_pointee_cursor(self->registry, &value);
  for (; count--; element.at += element.type->size)
    if (!stays_inside(self, element)) return false;
  return true;
}

static inline bool leads_nowhere_else(alb_registry *registry, void *root) {
  tour self = {registry, alb_mapping_at(registry, root), {0}};
  bool stays =
      stays_inside(&self, (alb_cursor){alb_created_type(registry, root), root, .field = NULL});
  alb_map_free(&registry->memory, &self.seen);
  return stays;
}

#endif
