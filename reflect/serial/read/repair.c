/* After a merge, pointers that the data did not set may point at what it has moved or ended. */
#include <stdlib.h>

#include "reflect/object/release.h"
#include "reflect/serial/read/reader.h"

/* Bytes that were in the graph. If they have moved, the first `kept` of them are now at `to`. */
typedef struct region {
  uintptr_t start;
  size_t size, kept;
  char *to;
  bool has_moved;
} region;

static void note_region(void *context, char *start, size_t size) {
  alb_text_add(context, &(region){(uintptr_t)start, size, 0, NULL, false}, sizeof(region));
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
  alb_survey(reader->job->registry, &reader->root,
             &(alb_surveyor){note_region, NULL, regions, NULL});
  sort(regions);
  return !regions->failed || alb_job_out_of_memory(reader->job);
}

bool alb_note_graph(alb_reader *reader) { return list_regions(reader, &reader->regions); }

void alb_note_move(alb_reader *reader, const char *from, char *to, size_t size) {
  region *moved = region_at(&reader->regions, (uintptr_t)from);
  if (moved && moved->start == (uintptr_t)from)
    *moved = (region){moved->start, moved->size, size, to, true};
}

static void prepare_undoing(alb_registry *registry, const alb_change *change) {
  alb_shift_side_blocks(registry, (alb_positions *)(void *)change->made, true);
}

static void find_after_undoing(alb_registry *registry, const alb_change *change) {
  alb_positions *positions = (alb_positions *)(void *)change->made;
  alb_update_positions(positions);
  alb_shift_side_blocks(registry, positions, false);
}

bool alb_remember_elements(alb_reader *reader, const alb_cursor *container, alb_positions **out) {
  static const alb_change_kind kind = {.undo = find_after_undoing};
  *out = NULL;
  if (container->is_fresh) return true;
  alb_positions *positions = alb_note_positions(&reader->edit, container);
  if (!positions || !alb_prepare(&reader->edit) || !alb_park_side_blocks(&reader->edit, positions))
    return false;
  positions->next = reader->positions;
  *out = reader->positions = positions;
  alb_note(&reader->edit, (alb_change){&kind, .made = (char *)positions});
  positions->mark = alb_mark(&reader->edit);
  return true;
}

/* A removal's change has the elements in `old`. For a map it has the position's key in `made`. */
static void find_taken(const alb_edit *edit, alb_positions *positions) {
  const alb_field *list = positions->list.field;
  for (size_t i = positions->mark; i < alb_mark(edit); i++) {
    const alb_change *change = &ALB_ITEMS(alb_change, edit->changes)[i];
    if (!change->old) continue;
    struct alb_position *first = list->key ? ALB_OUTER(struct alb_position, key, change->made)
                                           : &positions->all[change->count];
    for (size_t k = 0; k < change->old_count - change->count; k++)
      first[k].taken = change->old + k * list->element->size;
  }
}

static void note_moves(alb_reader *reader, const alb_positions *positions) {
  size_t size = positions->list.field->element->size;
  for (const struct alb_position *each = positions->all; each < positions->all + positions->count;
       each++)
    alb_note_move(reader, each->was, each->is, each->is ? size : 0);
}

bool alb_follow_elements(alb_reader *reader, alb_positions *positions) {
  static const alb_change_kind kind = {.undo = prepare_undoing};
  if (!positions) return true;
  alb_update_positions(positions);
  note_moves(reader, positions);
  if (!positions->stand_ins) return true;
  if (!alb_prepare(&reader->edit)) return false;
  find_taken(&reader->edit, positions);
  alb_shift_side_blocks(reader->job->registry, positions, false);
  alb_note(&reader->edit, (alb_change){&kind, .made = (char *)positions});
  return true;
}

static void follow_back(void *context, const alb_field *field, char *at) {
  const alb_reader *reader = context;
  uintptr_t address = (uintptr_t)alb_load_pointer(at);
  const region *was = region_at(&reader->regions, address);
  (void)field;
  if (was && was->has_moved)
    alb_store_pointer(at, was->to ? was->to + (address - was->start) : NULL);
}

void alb_repair_after_undoing(alb_reader *reader) {
  if (!reader->positions) return;
  for (size_t i = 0; i < ALB_COUNT(region, reader->regions); i++)
    ALB_ITEMS(region, reader->regions)[i].has_moved = false;
  for (const alb_positions *positions = reader->positions; positions; positions = positions->next)
    note_moves(reader, positions);
  alb_survey(reader->job->registry, &reader->root,
             &(alb_surveyor){NULL, follow_back, reader, NULL});
}

typedef struct repair {
  alb_reader *reader;
  alb_text present;
} repair;

static void set_pointer(alb_reader *reader, const alb_field *field, char *at, const char *pointer) {
  const alb_field *length = field && !pointer ? field->length : NULL;
  char *length_at = length ? at - field->offset + length->offset : NULL;
  if (reader->job->error.status || !alb_keep_bytes(&reader->edit, at, sizeof pointer, false))
    return;
  alb_store_pointer(at, pointer);
  if (length && !(length->roles & ALB_ROLE_SHARED_LENGTH) &&
      alb_keep_bytes(&reader->edit, length_at, alb_field_extent(length), false))
    alb_store_field(length, length_at, 0);
}

static char *moved_to(const region *was, uintptr_t address) {
  return was && address - was->start < was->kept ? was->to + (address - was->start) : NULL;
}

static void repair_pointer(void *context, const alb_field *field, char *at) {
  const repair *self = context;
  uintptr_t address = (uintptr_t)alb_load_pointer(at);
  size_t size = alb_is_sequence(field)
                    ? alb_length_of(field, at - field->offset) * alb_element_type(field)->size
                    : 0;
  size_t last = size ? size - 1 : 0;
  const region *was = region_at(&self->reader->regions, address);
  if (!was || (!was->has_moved && region_at(&self->present, address) &&
               region_at(&self->present, address + last)))
    return;
  const region *end = region_at(&self->reader->regions, address + last);
  char *first = moved_to(was, address);
  set_pointer(self->reader, field, at,
              first && moved_to(end, address + last) == first + last ? first : NULL);
}

bool alb_repair_pointers(alb_reader *reader) {
  repair self = {reader, {0}};
  if (reader->regions.length && list_regions(reader, &self.present))
    alb_survey(reader->job->registry, &reader->root,
               &(alb_surveyor){NULL, repair_pointer, &self, NULL});
  alb_text_free(&self.present);
  return !reader->job->error.status;
}
