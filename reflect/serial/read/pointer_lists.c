/* The fast way for a new list of `owned` pointers to plain objects that lie side by side in the
   data. Each is started at its own address, and then a batch fills many of them at once. */
#include "reflect/object/release.h"
#include "reflect/object/standard.h"
#include "reflect/serial/format/batch.h"
#include "reflect/serial/read/reader.h"

typedef struct pointer_list {
  char *pointers;
  const char *file;
  const alb_type *type;
  const alb_batch *batch;
  size_t count, made;
} pointer_list;

/* How many slots, from the first, are like it but for leading to the next value. */
static size_t count_neighbours(const alb_reader *reader, const alb_datum *slots, size_t size) {
  const alb_document *document = &reader->document;
  size_t offset = alb_get_bits(slots->at + 8, 8), room = document->end - offset;
  size_t most = (room < document->budget ? room : document->budget) / size, count = 0;
  for (const char *slot = slots->at; count < slots->count && count < most; slot += ALB_SLOT_SIZE) {
    if (memcmp(slot, slots->at, 8) != 0 || alb_get_bits(slot + 8, 8) != offset + count * size)
      break;
    count++;
  }
  return count;
}

/* Whatever is left out here goes the general way, which says what is wrong with it. */
static bool find_objects(alb_reader *reader, const alb_datum *slots, pointer_list *list,
                         const alb_step *step) {
  alb_job *job = reader->job;
  alb_document trial = reader->document;
  alb_datum first = alb_binary_datum(slots->form, slots->at);
  if (slots->form->kind != ALB_FORM_SLOT || *slots->at != ALB_SLOT_OBJECT) return true;
  size_t index = alb_get_bits(slots->at + 1, 3);
  if (index >= ALB_COUNT(alb_form *, trial.forms)) return true;
  alb_cursor place = {.type = list->type};
  alb_form *own = alb_form_of(job, &place);
  if (!own) return false;
  if (!own->is_plain || !alb_same_form(ALB_ITEMS(alb_form *, trial.forms)[index], own)) return true;
  if (!alb_batch_for(job, own, &place, &list->batch) || !alb_open_datum(&trial, &first, step))
    return false;
  size_t affordable = (reader->memory_limit - job->memory_used) / list->type->size;
  list->file = first.at;
  list->count = list->batch ? count_neighbours(reader, slots, own->size) : 0;
  if (list->count > affordable) list->count = affordable;
  return true;
}

static char *object_at(const pointer_list *list, size_t index) {
  return alb_load_pointer(list->pointers + index * sizeof(void *));
}

/* The distance between these objects, if it is always the same, as it is in a fresh heap; else 0.
 */
static size_t even_stride(const pointer_list *list, size_t first, size_t count) {
  uintptr_t start = (uintptr_t)object_at(list, first);
  uintptr_t second = count > 1 ? (uintptr_t)object_at(list, first + 1) : 0;
  if (second < start) return 0;
  for (size_t i = 2; i < count; i++)
    if ((uintptr_t)object_at(list, first + i) != start + i * (second - start)) return 0;
  return second - start;
}

static void fill_objects(const pointer_list *list, size_t first, size_t count, char *room) {
  const char *file = list->file + first * list->batch->file_stride;
  size_t size = list->type->size, stride = even_stride(list, first, count);
  if (stride) {
    alb_batch_copy(list->batch, object_at(list, first), stride, file, count);
    return;
  }
  for (size_t i = 0; i < count; i++) memcpy(room + i * size, object_at(list, first + i), size);
  alb_batch_copy(list->batch, room, size, file, count);
  for (size_t i = 0; i < count; i++) memcpy(object_at(list, first + i), room + i * size, size);
}

/* Makes the next `count`, whose data has been checked. */
static bool make_objects(alb_reader *reader, pointer_list *list, size_t count, char *room,
                         const alb_step *step) {
  for (size_t i = 0; i < count; i++) {
    char *object = alb_reader_allocate(reader, list->type->size, list->type->align, step);
    if (!object) return false;
    alb_construct_values(list->type, object, 1, NULL);
    alb_store_pointer(list->pointers + list->made++ * sizeof object, object);
  }
  if (count) fill_objects(list, list->made - count, count, room);
  return true;
}

static void undo_list(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->type, change->field, change->at, change->count);
  memset(change->at, 0, change->count * sizeof(void *));
}

bool alb_load_pointer_list(alb_reader *reader, const alb_filling *filling, const alb_step *step,
                           size_t *done) {
  static const alb_change_kind kind = {.undo = undo_list};
  const alb_cursor *first = &filling->first;
  pointer_list list = {first->at, .type = alb_listed_type(first, filling->datum.count)};
  if (!list.type || alb_needs_new(list.type) || filling->datum.json || !filling->is_blank)
    return true;
  if (!find_objects(reader, &filling->datum, &list, step)) return false;
  if (!list.count) return true;
  char *room = alb_batch_room(reader->job);
  if (!room || !alb_prepare(&reader->edit)) return false;
  bool is_fine = true;
  for (size_t count = 1; is_fine && count && list.made < list.count;) {
    count = alb_batch_check(list.batch, list.file + list.made * list.batch->file_stride,
                            list.count - list.made);
    is_fine = make_objects(reader, &list, count, room, step);
  }
  alb_note(&reader->edit, (alb_change){&kind, first->type, first->owned, first->at,
                                       .count = (uint32_t)list.made, .is_fresh = true});
  reader->document.budget -= list.made * list.batch->file_stride;
  reader->job->memory_used += list.made * list.type->size;
  *done = list.made;
  return is_fine;
}
