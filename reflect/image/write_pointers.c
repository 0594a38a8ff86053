/* Fills the table of pointers, and finds the blocks that they lead to. */
#include "reflect/image/writer.h"
#include "reflect/object/links.h"

enum { MAX_SPARE_BYTES = 16 << 20, MAX_PATH_DEPTH = 24 };

/* A pointer that is not owned. It waits until all that is owned is known. */
typedef struct waiting {
  alb_cursor first; /* of its targets */
  const alb_type *pointer;
  size_t count, entry;
  alb_step *step;
  unsigned depth;
  bool is_terminated;
} waiting;

/* ---- The table ---- */

static bool add_entry(alb_image_writer *writer, size_t out, size_t *entry) {
  char words[POINTER_BYTES] = {0};
  alb_set_word(words, POINTER_SLOT, out);
  *entry = writer->pointers.length;
  return alb_job_push(writer->job, &writer->pointers, words, sizeof words);
}

static bool fill_entry(alb_image_writer *writer, size_t entry, alb_pointer_kind kind,
                       const alb_source_block *block, size_t detail) {
  alb_set_word(writer->pointers.bytes + entry, POINTER_TARGET,
               (block ? (uint64_t)block->number << 8 : 0) | kind);
  alb_set_word(writer->pointers.bytes + entry, POINTER_DETAIL, detail);
  return true;
}

static bool put_holder(alb_image_writer *writer, size_t out, const alb_source_block *block,
                       size_t detail) {
  size_t entry;
  return block && add_entry(writer, out, &entry) &&
         fill_entry(writer, entry, POINTER_HOLDS, block, detail);
}

/* ---- Blocks ---- */

static alb_source_block *block_at(const alb_image_writer *writer, uintptr_t address) {
  alb_watch *span = alb_watch_containing(writer->spans, address);
  return span ? ALB_OUTER(alb_source_block, span, span) : NULL;
}

static bool overlaps(const alb_image_writer *writer, const alb_watch *span) {
  const alb_watch *next = alb_watch_from(writer->spans, span->address, 0);
  return block_at(writer, span->address) || (next && next->address - span->address < span->size);
}

/* `used` is the number of its bytes in memory, to which links may lead. */
static alb_source_block *add_block(alb_image_writer *writer, alb_source_block made, uint64_t used,
                                   uint64_t size) {
  alb_job *job = writer->job;
  if (size > ALB_MAX_SIZE)
    return alb_job_fail(job, made.step, "it takes %llu bytes, over the limit of %d for one block",
                        (unsigned long long)size, ALB_MAX_SIZE),
           NULL;
  made.span = (alb_watch){.address = (uintptr_t)made.first.at, .size = (uint32_t)used};
  made.size = (size_t)size;
  made.number = writer->blocks.count;
  bool is_apart = used && !overlaps(writer, &made.span);
  if (used && !is_apart && !made.is_borrowed)
    return alb_job_fail(job, made.step,
                        "something else owns what it points to: only one pointer may be `owned`"),
           NULL;
  /* Along a chain, the path for messages starts again now and then, at the name of a type. */
  alb_step restart = {.name = made.first.type->name, .kind = ALB_STEP_FIELD};
  made.depth = (writer->depth + 1) % MAX_PATH_DEPTH;
  made.step = alb_keep_step(job, made.depth ? made.step : &restart);
  alb_source_block *block = made.step ? alb_job_allocate(job, sizeof made, 1) : NULL;
  if (!block) return NULL;
  *block = made;
  if (is_apart) alb_watch_insert(&writer->spans, &block->span);
  return alb_list_push(&job->registry->memory, &writer->blocks, block) || alb_job_out_of_memory(job)
             ? block
             : NULL;
}

alb_source_block *alb_add_image_object(alb_image_writer *writer, const alb_cursor *object,
                                       alb_step *step) {
  const alb_field *tail = alb_flexible_field(object->type);
  uint64_t count = tail ? alb_length_of(tail, object->at) : 0;
  if (count > INT32_MAX)
    return alb_job_fail(writer->job, step, "the length of %s, %lld, is not from 0 to %d",
                        tail->name, (long long)count, INT32_MAX),
           NULL;
  uint64_t size = alb_size_with_tail(object->type, 0), used = size;
  if (count) size += count * tail->type->target->size;
  /* C need not have allocated the padding that follows the last element. */
  if (count) used = tail->offset + count * tail->type->target->size;
  return add_block(writer, (alb_source_block){.first = *object, .count = 1, .step = step}, used,
                   size);
}

/* One more element follows, which ends text or a terminated list, and to which C may point. */
static alb_source_block *add_list(alb_image_writer *writer, const waiting *list, size_t room,
                                  bool is_borrowed) {
  uint64_t size = list->first.type->size;
  alb_source_block made = {.first = list->first,
                           .count = list->count,
                           .step = list->step,
                           .is_list = true,
                           .is_borrowed = is_borrowed};
  if (!size)
    return alb_job_fail(writer->job, list->step, "the size of its elements is unknown"), NULL;
  return add_block(writer, made, list->count * size, (room + 1) * size);
}

/* ---- Owned pointers, and functions ---- */

static bool number_type(alb_image_writer *writer, const alb_type *type, size_t *number) {
  for (*number = 1; *number < writer->types.count; ++*number)
    if (writer->types.items[*number] == type) return true;
  return alb_list_push(&writer->job->registry->memory, &writer->types, (void *)type) ||
         alb_job_out_of_memory(writer->job);
}

static bool put_owned(alb_image_writer *writer, const alb_cursor *place, size_t out,
                      alb_step *step) {
  alb_job *job = writer->job;
  const alb_type *declared = alb_pointee(place->type);
  alb_cursor object = alb_pointee_cursor(job->registry, place);
  size_t number = 0;
  if (object.type->kind == ALB_KIND_POINTER) object.owned = place->owned;
  if (!object.type->size && !alb_is_record(object.type))
    return alb_job_fail(job, step,
                        "the size of what it points to is unknown: mark the field `transient`");
  if (declared->is_base && !alb_owned_type(job->registry, declared, object.at) &&
      !alb_job_warn(job, step, place->owned, 0,
                    "alb_create did not make it, so it is saved as a plain %s", declared->name))
    return false;
  if (object.type != declared && !number_type(writer, object.type, &number)) return false;
  return put_holder(writer, out, alb_add_image_object(writer, &object, step), number);
}

static bool put_function(alb_image_writer *writer, const alb_cursor *place, size_t out,
                         alb_step *step) {
  const char *name = alb_name_function(writer->job, place, step);
  size_t entry;
  if (!name || !add_entry(writer, out, &entry)) return false;
  uintptr_t end = (uintptr_t)alb_map_find(&writer->known, name, 0), size = strlen(name) + 1;
  if (!end) {
    end = writer->functions.length + size;
    if (!alb_job_push(writer->job, &writer->functions, name, size) ||
        !alb_job_put(writer->job, &writer->known, name, 0, (void *)end))
      return false;
  }
  return fill_entry(writer, entry, POINTER_CALLS, NULL, end - size);
}

static bool postpone(alb_image_writer *writer, alb_text *queue, waiting pointer, size_t out) {
  pointer.depth = writer->depth;
  pointer.step = alb_keep_step(writer->job, pointer.step);
  return pointer.step && add_entry(writer, out, &pointer.entry) &&
         alb_job_push(writer->job, queue, &pointer, sizeof pointer);
}

bool alb_write_pointer(alb_image_writer *writer, const alb_cursor *place, size_t out,
                       alb_step *step) {
  const alb_type *type = alb_pointee(place->type);
  char *at = place->owned ? alb_load_pointer(place->at)
                          : alb_pointer_to_save(writer->job->registry, place->at);
  if (!at) return true;
  if (type->kind == ALB_KIND_FUNCTION)
    return put_function(writer, &(alb_cursor){place->type, (char *)&at, .field = NULL}, out, step);
  waiting target = {{type, at, .owned = place->owned}, place->type, 1, .step = step};
  target.is_terminated = alb_is_terminated(place->field);
  if (target.is_terminated) target.count = alb_terminated_count(at);
  if (!place->owned)
    return postpone(writer, target.is_terminated ? &writer->slices : &writer->links, target, out);
  if (type->kind == ALB_KIND_CHAR) target.count = strlen(at) + 1;
  if (type->kind != ALB_KIND_CHAR && !target.is_terminated)
    return put_owned(writer, place, out, step);
  return put_holder(writer, out,
                    add_list(writer, &target, target.count - !target.is_terminated, false), 0);
}

size_t alb_room_in_image(const alb_field *field, const char *owner) {
  const alb_field *likely = field->likely_capacity;
  size_t count = alb_length_of(field, owner), size = alb_element_type(field)->size;
  if (!likely || alb_has(likely, ALB_WORD_TRANSIENT) || !size) return count;
  uint64_t room = alb_likely_room_of(field, owner);
  return room - count <= count + MAX_SPARE_BYTES / size ? (size_t)room : count;
}

bool alb_write_list(alb_image_writer *writer, const alb_cursor *place, size_t out, alb_step *step) {
  const alb_field *field = place->field;
  const char *owner = place->at - field->offset;
  char *at = place->owned ? alb_load_pointer(place->at)
                          : alb_pointer_to_save(writer->job->registry, place->at);
  waiting list = {alb_element_cursor(place, alb_completed(alb_element_type(field)), at),
                  place->type, alb_length_of(field, owner), .step = step};
  if (!at)
    return !list.count || !field->length || (field->length->roles & ALB_ROLE_SHARED_LENGTH) ||
           alb_job_fail(writer->job, step, "it is NULL, but %s is %zu", field->length->name,
                        list.count);
  size_t room = place->owned ? alb_room_in_image(field, owner) : list.count;
  if (!room && list.first.type->kind != ALB_KIND_CHAR) return true;
  if (!place->owned) return postpone(writer, &writer->slices, list, out);
  return put_holder(writer, out, add_list(writer, &list, room, false), 0);
}

/* ---- Pointers that are not owned ---- */

static bool try_link(alb_image_writer *writer, const waiting *link, const alb_source_block *block) {
  if (!block) return false;
  size_t offset = (size_t)(link->first.at - block->first.at);
  alb_block_view view = {block->first.type, writer->out.bytes + block->out, block->count,
                         block->size};
  return alb_can_link(&view, offset, link->pointer, link->count) &&
         fill_entry(writer, link->entry, POINTER_LINKS, block, offset);
}

static bool refuse_link(alb_image_writer *writer, const waiting *link, bool is_within) {
  char name[ALB_SPELLING_SIZE];
  if (is_within)
    return alb_job_fail(writer->job, link->step,
                        "it points into what is being saved, but not to a %s that an image holds",
                        alb_spell(link->first.type, false, false, name));
  return alb_job_fail(writer->job, link->step,
                      "it points outside what is being saved: mark the field `owned`, `len(count)` "
                      "or `transient`");
}

static bool hold_borrowed(alb_image_writer *writer, const waiting *list, size_t room,
                          const void *key, uint64_t more) {
  writer->depth = list->depth;
  alb_source_block *block = add_list(writer, list, room, true);
  return block && alb_job_put(writer->job, &writer->known, key, more, block) &&
         fill_entry(writer, list->entry, POINTER_HOLDS, block, 0) && alb_write_blocks(writer);
}

/* Elements outside the graph get a block of their own, which later pointers to them share. */
static bool place_slice(alb_image_writer *writer, const waiting *slice) {
  const alb_source_block *block = block_at(writer, (uintptr_t)slice->first.at);
  uint64_t more = (uint64_t)slice->count + 1;
  if (!slice->is_terminated && slice->count) {
    if (block &&
        slice->count * slice->first.type->size <=
            block->span.address + block->span.size - (uintptr_t)slice->first.at &&
        try_link(writer, slice, block))
      return true;
    if (block && !block->is_borrowed) return refuse_link(writer, slice, true);
    if (try_link(writer, slice, alb_map_find(&writer->known, slice->first.at, more))) return true;
  }
  return hold_borrowed(writer, slice, slice->count, slice->first.at, more);
}

static bool holds_text(const alb_image_writer *writer, const alb_source_block *block,
                       const char *text, size_t offset, size_t size) {
  return block && size <= block->size - offset &&
         memcmp(writer->out.bytes + block->out + offset, text, size) == 0;
}

/* Text that the image does not hold already is stored once, whatever its addresses were. */
static bool place_text(alb_image_writer *writer, waiting text) {
  const char *at = text.first.at;
  size_t size = strlen(at) + 1;
  const alb_source_block *block = block_at(writer, (uintptr_t)at);
  if (block && holds_text(writer, block, at, (size_t)(at - block->first.at), size))
    return try_link(writer, &text, block);
  uint64_t hash = alb_hash(at, size);
  block = alb_map_find(&writer->known, writer, hash);
  if (holds_text(writer, block, at, 0, size))
    return fill_entry(writer, text.entry, POINTER_LINKS, block, 0);
  text.count = size;
  if (!hold_borrowed(writer, &text, size - 1, writer, hash)) return false;
  /* Whether other text shared these bytes is up to the linker, and must not change the file. */
  alb_source_block *added = writer->blocks.items[writer->blocks.count - 1];
  alb_watch_remove(&writer->spans, &added->span);
  return true;
}

static bool place_link(alb_image_writer *writer, const waiting *link) {
  if (link->first.type->kind == ALB_KIND_CHAR && link->pointer->target_const)
    return place_text(writer, *link);
  const alb_source_block *within = block_at(writer, (uintptr_t)link->first.at);
  const alb_source_block *before = block_at(writer, (uintptr_t)link->first.at - 1);
  return try_link(writer, link, within) || (before != within && try_link(writer, link, before)) ||
         refuse_link(writer, link, within);
}

bool alb_write_links(alb_image_writer *writer) {
  for (size_t i = 0; i < ALB_COUNT(waiting, writer->slices); i++) {
    waiting slice = ALB_ITEMS(waiting, writer->slices)[i];
    if (!place_slice(writer, &slice)) return false;
  }
  for (size_t i = 0; i < ALB_COUNT(waiting, writer->links); i++)
    if (!place_link(writer, &ALB_ITEMS(waiting, writer->links)[i])) return false;
  return true;
}
