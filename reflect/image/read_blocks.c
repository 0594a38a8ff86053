/* Walks an image's blocks, checks each pointer and length in them, and patches the pointers. Unless
   it verifies, it reads no value that has neither. */
#include "reflect/image/reader.h"
#include "reflect/object/side_blocks.h"

/* A pointer that does not hold its block. It waits until every block has its type. */
typedef struct link {
  const char *entry;
  const alb_type *pointer;
  const alb_field *field; /* for messages */
  size_t count;
} link;

static bool check_value(alb_image_reader *reader, const alb_cursor *place, alb_step *step);

static bool refuse(const alb_image_reader *reader, const alb_step *step, const char *what) {
  return alb_job_fail(reader->job, step, "the image is damaged: %s", what);
}

static alb_block_view view_of(const alb_image_reader *reader, size_t number) {
  const char *words = reader->blocks + number * BLOCK_BYTES;
  const alb_block_claim *claim = &reader->claims[number];
  size_t size = (size_t)alb_word_at(words, BLOCK_SIZE);
  return (alb_block_view){claim->type, reader->bytes + alb_word_at(words, BLOCK_OFFSET),
                          claim->count, claim->is_terminated ? size - sizeof(void *) : size};
}

/* ---- Pointers ---- */

/* Gives the bytes that a single object takes, or 0 if the block is too small for it. */
static size_t object_size(const alb_block_view *block, const alb_type *type) {
  if (block->size < type->size || (!type->size && !alb_is_record(type))) return 0;
  const alb_field *tail = alb_flexible_field(type);
  uint64_t count = tail ? alb_length_of(tail, block->at) : 0;
  bool fits = !count ||
              (count <= INT32_MAX && count * tail->type->target->size <= block->size - type->size);
  return fits ? alb_size_with_tail(type, (size_t)count) : 0;
}

static bool is_aligned(const alb_block_view *block, const alb_type *type) {
  return !((uintptr_t)block->at & (type->align - 1));
}

static bool claim_object(alb_image_reader *reader, const alb_cursor *place, size_t number,
                         uint64_t detail, alb_step *step) {
  const alb_type *declared = alb_pointee(place->type);
  const alb_type *type = !detail                        ? declared
                         : detail < reader->types.count ? reader->types.items[detail]
                                                        : NULL;
  alb_block_view block = view_of(reader, number);
  if (!place->owned || !type || !alb_derives_from(type, declared) || !is_aligned(&block, type) ||
      !object_size(&block, type))
    return refuse(reader, step, "its block does not suit its type");
  reader->claims[number] =
      (alb_block_claim){type, type->kind == ALB_KIND_POINTER ? place->owned : NULL, .count = 1};
  return !type->is_base && !type->base
             ? true
             : alb_record_existing(reader->job->registry, (alb_value){type, block.at},
                                   object_size(&block, type), ALB_ORIGIN_OWNED) ||
                   alb_job_out_of_memory(reader->job);
}

/* A borrowed block is recorded, so that whatever is later attached to its elements is freed. */
static bool claim_list(alb_image_reader *reader, const alb_cursor *place, size_t number,
                       alb_step *step) {
  const alb_field *field = place->field;
  const char *owner = place->at - field->offset;
  const alb_type *type = alb_completed(alb_element_type(field));
  alb_block_view block = view_of(reader, number);
  uint64_t count = alb_length_of(field, owner);
  uint64_t room = place->owned ? alb_likely_room_of(field, owner) : count;
  if (!type->size || !is_aligned(&block, type) || room < count || room >= block.size / type->size)
    return refuse(reader, step, "its length or capacity is more than its block holds");
  reader->claims[number] = (alb_block_claim){type, field, (uint32_t)count, .is_list = true};
  return place->owned || !(type->traits & ALB_TRAIT_POINTER) ||
         alb_add_side_block(reader->job->registry, block.at, place->at) ||
         alb_job_out_of_memory(reader->job);
}

/* Text is not read unless that is asked for: at worst, it runs on to the zero after the data. */
static bool claim_terminated(alb_image_reader *reader, const alb_cursor *place, size_t number,
                             alb_step *step) {
  const alb_type *type = alb_pointee(place->type);
  alb_block_view block = view_of(reader, number);
  bool is_text = type->kind == ALB_KIND_CHAR;
  if (block.size % type->size || !is_aligned(&block, type) ||
      ((!is_text || reader->verifies) &&
       !alb_is_zero(block.at + block.size - type->size, type->size)))
    return refuse(reader, step, "it has no end");
  reader->claims[number] =
      (alb_block_claim){type, is_text ? NULL : place->owned,
                        (uint32_t)(block.size / type->size - !is_text), true, !is_text};
  return true;
}

/* A block is held by one pointer, which is in an earlier block. So owners form a tree. */
static bool patch_holder(alb_image_reader *reader, const alb_cursor *place, const char *entry,
                         alb_step *step) {
  uint64_t number = alb_word_at(entry, POINTER_TARGET) >> 8;
  if (number >= reader->block_count || reader->claims[number].type)
    return refuse(reader, step, "its block is missing, or has another owner");
  alb_store_pointer(place->at, view_of(reader, number).at);
  if (alb_is_sequence(place->field)) return claim_list(reader, place, number, step);
  if (alb_is_terminated(place->field) || alb_points_to(place->type, ALB_KIND_CHAR))
    return claim_terminated(reader, place, number, step);
  return claim_object(reader, place, number, alb_word_at(entry, POINTER_DETAIL), step);
}

static bool patch_function(alb_image_reader *reader, const alb_cursor *place, uint64_t offset,
                           alb_step *step) {
  alb_job *job = reader->job;
  if (offset >= (uint64_t)(reader->blocks - reader->functions))
    return refuse(reader, step, "the name of its function is missing");
  const char *name = reader->functions + offset;
  uintptr_t signature = (uintptr_t)place->type->target;
  const alb_function *function = alb_map_find(&job->known, name, signature);
  if (!function && !((function = alb_named_function(job, place, name, strlen(name), step)) &&
                     alb_job_put(job, &job->known, name, signature, function)))
    return false;
  memcpy(place->at, (const void *)&function->address, sizeof function->address);
  return true;
}

static bool check_pointer(alb_image_reader *reader, const alb_cursor *place, size_t count,
                          alb_step *step) {
  const char *entry = reader->next_pointer;
  const alb_field *field = place->field;
  if (alb_load_pointer(place->at)) return refuse(reader, step, "it holds an address");
  if (entry == reader->end ||
      alb_word_at(entry, POINTER_SLOT) != (uint64_t)(place->at - reader->bytes))
    return !field || !field->length || !count || (field->length->roles & ALB_ROLE_SHARED_LENGTH) ||
           refuse(reader, step, "it is NULL, but has a length");
  reader->next_pointer += POINTER_BYTES;
  unsigned kind = alb_word_at(entry, POINTER_TARGET) & 0xFF;
  bool is_function = alb_points_to(place->type, ALB_KIND_FUNCTION);
  if (is_function && kind == POINTER_CALLS)
    return patch_function(reader, place, alb_word_at(entry, POINTER_DETAIL), step);
  if (!is_function && kind == POINTER_HOLDS) return patch_holder(reader, place, entry, step);
  if (is_function || kind != POINTER_LINKS || place->owned || alb_is_terminated(field))
    return refuse(reader, step, "its entry is of the wrong kind");
  return alb_job_push(reader->job, &reader->links, &(link){entry, place->type, field, count},
                      sizeof(link));
}

static bool patch_link(alb_image_reader *reader, const link *each) {
  uint64_t number = alb_word_at(each->entry, POINTER_TARGET) >> 8;
  uint64_t offset = alb_word_at(each->entry, POINTER_DETAIL);
  alb_block_view block =
      number < reader->block_count ? view_of(reader, number) : (alb_block_view){0};
  if (block.at && alb_can_link(&block, offset, each->pointer, each->count)) {
    alb_store_pointer(reader->bytes + alb_word_at(each->entry, POINTER_SLOT), block.at + offset);
    return true;
  }
  const alb_field *field = each->field;
  alb_step owner = {.name = field ? field->owner->name : "", .kind = ALB_STEP_FIELD};
  alb_step name = {.parent = &owner, .name = field ? field->name : "", .kind = ALB_STEP_FIELD};
  return refuse(reader, field ? &name : NULL,
                "a pointer does not lead to its type, or its length is too great");
}

/* ---- Values ---- */

static bool check_elements(alb_image_reader *reader, const alb_cursor *first, size_t count,
                           alb_step *step) {
  if (reader->verifies ? alb_is_plain_bytes(first) : !alb_guides_access(first->type)) return true;
  alb_cursor element = alb_element_cursor(first, first->type, first->at);
  alb_step index = {.parent = step, .kind = ALB_STEP_INDEX};
  for (; index.index < count; index.index++, element.at += first->type->size)
    if (!check_value(reader, &element, &index)) return false;
  return true;
}

static bool check_zeros(const alb_image_reader *reader, const char *at, size_t size,
                        const alb_step *step) {
  return alb_is_zero(at, size) || refuse(reader, step, "bytes that are not in use are not zero");
}

/* The length of a block's own flexible array was checked when the block was claimed. */
static size_t room_within(const alb_image_reader *reader, const alb_cursor *place) {
  const alb_block_claim *claim = &reader->claims[reader->current];
  if (place->type->count) return place->type->count;
  return !claim->is_list && alb_flexible_field(claim->type) == place->field ? INT32_MAX : 0;
}

static bool check_sequence(alb_image_reader *reader, const alb_cursor *place, alb_step *step) {
  const alb_field *field = place->field;
  if (field->element) return check_zeros(reader, place->at, field->type->size, step);
  const char *owner = place->at - field->offset;
  bool is_inline = field->type->kind == ALB_KIND_ARRAY;
  uint64_t count = alb_length_of(field, owner);
  if (count > (is_inline ? room_within(reader, place) : INT32_MAX) ||
      (!is_inline && alb_room_of(field, owner) != count))
    return refuse(reader, step, "its length or capacity is more than its block holds");
  if (!is_inline) return check_pointer(reader, place, (size_t)count, step);
  alb_cursor first = alb_element_cursor(place, field->type->target, place->at);
  size_t used = (size_t)count * first.type->size;
  return check_elements(reader, &first, (size_t)count, step) &&
         (!field->type->count || !alb_guides_access(first.type) ||
          check_zeros(reader, place->at + used, field->type->size - used, step));
}

static bool check_member(alb_image_reader *reader, const alb_cursor *record, const alb_field *field,
                         alb_step *step) {
  if (!reader->verifies && !alb_guides_access(field->type) && !alb_is_sequence(field)) return true;
  alb_member_use use = alb_use_of_member(record, field);
  if (use == MEMBER_RAW || use == MEMBER_IGNORED) return true;
  alb_cursor member = alb_field_cursor(record, field);
  alb_step name = {.parent = step, .name = field->name, .kind = ALB_STEP_FIELD};
  if (use == MEMBER_STORED) return check_value(reader, &member, &name);
  if (alb_is_flexible(field) && alb_element_count(&member))
    return refuse(reader, &name, "it is left out, but has a length");
  return field->bit_width || check_zeros(reader, member.at, field->type->size, &name);
}

static bool check_value(alb_image_reader *reader, const alb_cursor *place, alb_step *step) {
  const alb_type *type = place->type;
  if (alb_is_sequence(place->field)) return check_sequence(reader, place, step);
  if (type->kind == ALB_KIND_POINTER) return check_pointer(reader, place, 1, step);
  if (!type->size && !alb_is_record(type)) return refuse(reader, step, "its length is unknown");
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (!check_member(reader, place, &type->fields[i], step)) return false;
  if (type->kind != ALB_KIND_ARRAY || alb_is_text_array(place))
    return !reader->verifies || alb_check_leaf(reader->job, place, step);
  alb_cursor first = alb_element_cursor(place, type->target, place->at);
  return check_elements(reader, &first, type->count, step);
}

/* A message names a place by its list's field, or else by the type of its block. */
static bool check_block(alb_image_reader *reader) {
  const alb_block_claim *claim = &reader->claims[reader->current];
  const alb_field *field = claim->field;
  if (!claim->type) return refuse(reader, NULL, "no pointer holds one of its blocks");
  alb_cursor first = {claim->type, view_of(reader, reader->current).at, .field = NULL};
  alb_step outer = {.name = field ? field->owner->name : claim->type->name, .kind = ALB_STEP_FIELD};
  alb_step name = {.parent = &outer, .name = field ? field->name : "", .kind = ALB_STEP_FIELD};
  if (field) first.owned = alb_owning(field);
  if (field && claim->is_list) first.checks = field->checks;
  return claim->is_list ? check_elements(reader, &first, claim->count, field ? &name : &outer)
                        : check_value(reader, &first, field ? &name : &outer);
}

size_t alb_patch_blocks(alb_image_reader *reader) {
  const alb_type *type = reader->types.items[0];
  alb_block_view root = view_of(reader, 0);
  size_t size = is_aligned(&root, type) ? object_size(&root, type) : 0;
  if (!size) return refuse(reader, NULL, "its first block does not suit the root's type");
  reader->claims[0] = (alb_block_claim){type, .count = 1};
  for (; reader->current < reader->block_count; reader->current++)
    if (!check_block(reader)) return 0;
  if (reader->next_pointer != reader->end)
    return refuse(reader, NULL, "its table has a pointer where its types have none");
  for (size_t i = 0; i < ALB_COUNT(link, reader->links); i++)
    if (!patch_link(reader, &ALB_ITEMS(link, reader->links)[i])) return 0;
  return size;
}
