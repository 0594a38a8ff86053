/* After a merge, pointers that the data did not set may point at what it has moved or ended. */
#include <stdlib.h>

#include "reflect/serial/reader.h"
#include "reflect/serial/release.h"

/* Bytes that were in the graph. The first `kept` of them are now at `to`. */
typedef struct region {
  uintptr_t start;
  size_t size, kept;
  char *to;
} region;

static void note_region(void *context, char *start, size_t size) {
  alb_text_add(context, &(region){(uintptr_t)start, size, 0, NULL}, sizeof(region));
}

static int by_start(const void *one, const void *other) {
  const region *a = one, *b = other;
  return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                              : (a->size > b->size) - (a->size < b->size);
}

static void sort(alb_text *regions) {
  if (regions->length) qsort(regions->bytes, ALB_COUNT(region, *regions), sizeof(region), by_start);
}

static region *region_at(const alb_text *regions, uintptr_t address) {
  region *all = ALB_ITEMS(region, *regions);
  size_t low = 0, high = ALB_COUNT(region, *regions);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (all[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low && address - all[low - 1].start < all[low - 1].size ? &all[low - 1] : NULL;
}

static bool list_regions(alb_reader *reader, alb_text *regions) {
  regions->memory = &reader->job->registry->memory;
  alb_survey(reader->job->registry, reader->root, &(alb_surveyor){note_region, NULL, regions});
  sort(regions);
  return !regions->failed || alb_job_out_of_memory(reader->job);
}

bool alb_note_graph(alb_reader *reader) { return list_regions(reader, &reader->regions); }

void alb_note_move(alb_reader *reader, const char *from, char *to, size_t size) {
  region *moved = region_at(&reader->regions, (uintptr_t)from);
  if (moved && moved->start == (uintptr_t)from) moved->to = to, moved->kept = size;
}

typedef struct repair {
  alb_reader *reader;
  alb_text present;
} repair;

static void set_pointer(alb_reader *reader, const alb_field *field, char *at, const char *pointer) {
  const alb_field *length = field && !pointer ? field->length : NULL;
  char *length_at = length ? at - field->offset + length->offset : NULL;
  if (reader->job->error.status || !alb_keep_bytes(&reader->journal, at, sizeof pointer, false))
    return;
  alb_store_pointer(at, pointer);
  if (length && !(length->roles & ALB_ROLE_SHARED_LENGTH) &&
      alb_keep_bytes(&reader->journal, length_at, alb_field_extent(length), false))
    alb_store_field(length, length_at, 0);
}

static void repair_pointer(void *context, const alb_field *field, char *at) {
  const repair *self = context;
  uintptr_t address = (uintptr_t)alb_load_pointer(at);
  size_t size = alb_is_sequence(field)
                    ? alb_length_of(field, at - field->offset) * alb_element_type(field)->size
                    : 0;
  size_t last = size ? size - 1 : 0;
  const region *was = region_at(&self->reader->regions, address);
  if (!was || (region_at(&self->present, address) && region_at(&self->present, address + last)))
    return;
  size_t offset = address - was->start;
  set_pointer(self->reader, field, at, offset + last < was->kept ? was->to + offset : NULL);
}

bool alb_repair_pointers(alb_reader *reader) {
  repair self = {reader, {0}};
  if (reader->regions.length && list_regions(reader, &self.present))
    alb_survey(reader->job->registry, reader->root, &(alb_surveyor){NULL, repair_pointer, &self});
  alb_text_free(&self.present);
  return !reader->job->error.status;
}
