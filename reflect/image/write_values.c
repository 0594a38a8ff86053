/* Copies values into the image, member by member, over zeros. Padding and pointers stay zero. */
#include "reflect/image/writer.h"
#include "reflect/object/match.h"

static bool put_value(alb_image_writer *writer, const alb_cursor *place, size_t out,
                      alb_step *step);

static bool put_elements(alb_image_writer *writer, const alb_cursor *first, size_t count,
                         size_t out, alb_step *step) {
  size_t size = first->type->size;
  if (alb_is_plain_bytes(first)) return memcpy(writer->out.bytes + out, first->at, count * size);
  for (size_t i = 0; i < count; i++) {
    alb_cursor element = alb_element_cursor(first, first->type, first->at + i * size);
    alb_step index = {.parent = step, .index = i, .kind = ALB_STEP_INDEX};
    if (!put_value(writer, &element, out + i * size, &index)) return false;
  }
  return true;
}

/* Only the last member of a block's one object has room after it. */
static size_t tail_room(const alb_image_writer *writer, const alb_cursor *place) {
  const alb_source_block *block = writer->blocks.items[writer->written];
  const alb_field *tail = block->is_list ? NULL : alb_flexible_field(block->first.type);
  return tail && tail == place->field ? alb_element_count(place) : 0;
}

static bool put_sequence(alb_image_writer *writer, const alb_cursor *place, size_t out,
                         alb_step *step) {
  const alb_field *field = place->field;
  if (field->element)
    return !alb_element_count(place) ||
           alb_job_fail(writer->job, step,
                        "an image cannot hold a container's elements: use an array with `len`, or "
                        "mark the field `transient`");
  bool is_inline = field->type->kind == ALB_KIND_ARRAY;
  uint64_t count = alb_length_of(field, place->at - field->offset);
  size_t room = !is_inline           ? INT32_MAX
                : field->type->count ? field->type->count
                                     : tail_room(writer, place);
  if (count > room)
    return alb_job_fail(writer->job, step, "its length, %lld, is not from 0 to %zu",
                        (long long)count, room);
  if (!is_inline) return alb_write_list(writer, place, out, step);
  alb_cursor first = alb_element_cursor(place, field->type->target, place->at);
  return put_elements(writer, &first, count, out, step);
}

static bool is_length_stored(const alb_cursor *record, const alb_field *length) {
  const alb_field *end = record->type->fields + record->type->count;
  for (const alb_field *field = record->type->fields; field < end; field++)
    if (field->length == length && alb_use_of_member(record, field) == MEMBER_STORED) return true;
  return false;
}

/* Makes a list's length and capacity true of what the image has of it. */
static bool settle_list(alb_image_writer *writer, const alb_cursor *record, const alb_field *field,
                        char *owner, alb_step *step) {
  alb_member_use use = alb_use_of_member(record, field);
  const alb_field *length = field->length, *likely = field->likely_capacity;
  if (use == MEMBER_IGNORED || use == MEMBER_RAW) return true;
  if (use != MEMBER_STORED && length && !is_length_stored(record, length))
    alb_store_field(length, owner + length->offset, 0);
  uint64_t count = alb_length_of(field, owner);
  if (use != MEMBER_STORED && alb_is_flexible(field) && count)
    return alb_job_fail(writer->job, step, "%s is left out, but other fields need its length",
                        field->name);
  if (field->type->kind != ALB_KIND_POINTER) return true;
  if (field->capacity)
    alb_store_field(field->capacity, owner + field->capacity->offset, (int64_t)count);
  if (!likely || use != MEMBER_STORED || !alb_owning(field) ||
      !alb_load_pointer(record->at + field->offset) ||
      alb_likely_room_of(field, owner) <= alb_room_in_image(field, record->at))
    return true;
  alb_store_field(likely, owner + likely->offset, (int64_t)count);
  return alb_job_warn(writer->job, step, likely, 0,
                      "%s claims too much spare room, so it is saved as the length of %s",
                      likely->name, field->name);
}

static bool put_member(alb_image_writer *writer, const alb_cursor *record, const alb_field *field,
                       size_t out, alb_step *step) {
  alb_member_use use = alb_use_of_member(record, field);
  alb_cursor member = alb_field_cursor(record, field);
  alb_step name = {.parent = step, .name = field->name, .kind = ALB_STEP_FIELD};
  member.is_raw = use == MEMBER_RAW;
  if (use <= MEMBER_RAW) return put_value(writer, &member, out + field->offset, &name);
  return use != MEMBER_AMBIGUOUS || alb_is_zero(member.at, alb_field_extent(field)) ||
         alb_job_fail(writer->job, &name,
                      "nothing says which member of this union is in use, and one has a pointer or "
                      "a length: add `tag(field)` and `when(VALUE)`");
}

static bool put_record(alb_image_writer *writer, const alb_cursor *record, size_t out,
                       alb_step *step) {
  const alb_type *type = record->type;
  if (type->load && !alb_hook_struct(type->load) &&
      !alb_job_warn(writer->job, step, type, 0, "mapping runs no hook, so it will not call %s",
                    type->load->name))
    return false;
  for (size_t i = 0; i < type->count; i++)
    if (!put_member(writer, record, &type->fields[i], out, step)) return false;
  for (size_t i = 0; alb_guides_access(type) && i < type->count; i++)
    if (alb_has(&type->fields[i], ALB_WORD_LEN) && !type->fields[i].element &&
        !settle_list(writer, record, &type->fields[i], writer->out.bytes + out, step))
      return false;
  return true;
}

static void put_leaf(const alb_cursor *place, char *to) {
  const alb_field *field = place->field;
  size_t size = place->type->size;
  if (alb_is_long_double(place->type)) size = alb_long_double_bytes()->size;
  if (alb_is_text_array(place)) size = strlen(place->at);
  if (field && field->bit_width)
    alb_store_field(field, to, alb_load_field(field, place->at));
  else
    memcpy(to, place->at, size);
}

static bool put_value(alb_image_writer *writer, const alb_cursor *place, size_t out,
                      alb_step *step) {
  const alb_type *type = place->type;
  if (alb_is_sequence(place->field) && !place->is_raw)
    return put_sequence(writer, place, out, step);
  if (type->kind == ALB_KIND_POINTER) return alb_write_pointer(writer, place, out, step);
  if (alb_is_record(type)) return put_record(writer, place, out, step);
  if (!type->size)
    return alb_job_fail(writer->job, step,
                        "its length is unknown: mark the field `len(count)` or `transient`");
  if (type->kind == ALB_KIND_ARRAY && !alb_is_text_array(place)) {
    alb_cursor first = alb_element_cursor(place, type->target, place->at);
    return put_elements(writer, &first, type->count, out, step);
  }
  if (!alb_check_leaf(writer->job, place, step)) return false;
  put_leaf(place, writer->out.bytes + out);
  return true;
}

/* A link may take a block's bytes for any plain type, so each block is aligned as malloc's are. */
static size_t block_align(const alb_source_block *block) {
  enum { MALLOC_ALIGN = 16 };
  return block->first.type->align > MALLOC_ALIGN ? block->first.type->align : MALLOC_ALIGN;
}

bool alb_write_blocks(alb_image_writer *writer) {
  for (; writer->written < writer->blocks.count; writer->written++) {
    alb_source_block *block = writer->blocks.items[writer->written];
    writer->depth = block->depth;
    block->out = alb_round_up(writer->out.length, block_align(block));
    size_t added = block->out - writer->out.length + block->size;
    char *room = alb_text_extend(&writer->out, added);
    if (!room) return false;
    memset(room, 0, added);
    if (!(block->is_list
              ? put_elements(writer, &block->first, block->count, block->out, block->step)
              : put_value(writer, &block->first, block->out, block->step)))
      return false;
  }
  return true;
}
