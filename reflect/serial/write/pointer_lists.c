/* The fast way for a list of `owned` pointers to plain objects. It gives the same bytes as the
   general way. The objects are gathered for a batch, and noted one by one only if a link needs
   it. */
#include "reflect/serial/format/batch.h"
#include "reflect/serial/write/writer.h"

typedef struct pointer_list {
  const char *pointers;
  size_t count;
  const alb_type *type;
  alb_step *step;
  alb_nesting where;
} pointer_list;

static char *object_at(const pointer_list *list, size_t index) {
  return alb_load_pointer(list->pointers + index * sizeof(void *));
}

/* Gives how many it has written, which is all unless one is refused. */
static size_t put_objects(const alb_batch *batch, const pointer_list *list, char *room,
                          char *file) {
  size_t size = list->type->size;
  for (size_t done = 0, count; done < list->count; done += count) {
    count = list->count - done < batch->most ? list->count - done : batch->most;
    for (size_t i = 0; i < count; i++) memcpy(room + i * size, object_at(list, done + i), size);
    if (alb_batch_save(batch, room, file + done * batch->file_stride, count) < count) return done;
  }
  return list->count;
}

bool alb_put_pointer_list(alb_writer *writer, const alb_cursor *first, size_t count, size_t out,
                          alb_step *step, size_t *done) {
  alb_job *job = writer->job;
  pointer_list list = {first->at, 0, alb_listed_type(first, count), NULL, writer->where};
  while (list.type && list.count < count && object_at(&list, list.count)) list.count++;
  if (!list.count) return true;
  alb_cursor place = {.type = list.type};
  alb_form *form = alb_form_of(job, &place);
  const alb_batch *batch;
  size_t offset;
  if (!form || !alb_batch_for(job, form, &place, &batch)) return false;
  if (!batch) return true;
  char *room = alb_batch_room(job);
  list.step = room ? alb_keep_step(job, step) : NULL;
  if (!list.step || !alb_reserve(writer, list.count * form->size, &offset)) return false;
  *done = list.count = put_objects(batch, &list, room, writer->out.bytes + offset);
  writer->out.length = offset + list.count * form->size;
  job->memory_used += list.count * list.type->size;
  for (size_t i = 0; i < list.count; i++)
    alb_put_slot(writer, out + i * ALB_SLOT_SIZE, ALB_SLOT_OBJECT, form, 1,
                 offset + i * form->size);
  return alb_job_push(job, &writer->pointer_lists, &list, sizeof list);
}

static bool add_objects(alb_writer *writer, const pointer_list *list) {
  writer->where = list->where;
  for (size_t i = 0; i < list->count; i++) {
    alb_step index = {.parent = list->step, .index = i, .kind = ALB_STEP_INDEX};
    alb_run run = {.first = {.type = list->type, .at = object_at(list, i)},
                   .count = 1,
                   .kind = ALB_SLOT_OBJECT,
                   .step = &index};
    if (!alb_add_block(writer, &run, ALB_HELD_OWNED)) return false;
  }
  return true;
}

bool alb_add_listed_objects(alb_writer *writer) {
  alb_nesting where = writer->where;
  for (size_t i = 0; i < ALB_COUNT(pointer_list, writer->pointer_lists); i++)
    if (!add_objects(writer, &ALB_ITEMS(pointer_list, writer->pointer_lists)[i])) return false;
  writer->pointer_lists.length = 0;
  writer->where = where;
  return true;
}

/* Gives false if the set has the object already. */
static bool add_new(const void **set, size_t capacity, const void *object) {
  for (size_t index = alb_spread(object, 0), step = 1;; index += step++) {
    const void **entry = &set[index & (capacity - 1)];
    if (*entry == object) return false;
    if (!*entry) return *entry = object, true;
  }
}

bool alb_check_listed_objects(alb_writer *writer) {
  const pointer_list *lists = ALB_ITEMS(pointer_list, writer->pointer_lists);
  size_t list_count = ALB_COUNT(pointer_list, writer->pointer_lists), total = 0, capacity = 1;
  for (size_t i = 0; i < list_count; i++) total += lists[i].count;
  if (!total) return true;
  while (capacity < total + total / 2) capacity *= 2;
  const alb_memory *memory = &writer->job->registry->memory;
  const void **set = (const void **)alb_allocate(memory, capacity * sizeof *set);
  if (!set) return alb_job_out_of_memory(writer->job);
  bool are_distinct = true;
  for (const pointer_list *list = lists; list < lists + list_count; list++)
    for (size_t i = 0; i < list->count && are_distinct; i++)
      are_distinct = add_new(set, capacity, object_at(list, i)) &&
                     !alb_map_find(&writer->starts, object_at(list, i), 0);
  alb_free(memory, (void *)set, capacity * sizeof *set);
  return are_distinct || alb_add_listed_objects(writer); /* this words the error */
}
