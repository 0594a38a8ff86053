/* Decides which of a value's bytes an image holds, and where its pointers may lead. The writer and
   the reader both ask here, so that they agree. */
#include "reflect/image/format.h"

enum { COUNTING_ROLES = ALB_ROLE_LENGTH | ALB_ROLE_CAPACITY | ALB_ROLE_OPERAND | ALB_ROLE_TAG };

static bool guides(const alb_field *field) {
  return alb_guides_access(field->type) || alb_is_sequence(field) ||
         (field->roles & COUNTING_ROLES);
}

static const alb_field *next_overlap(const alb_field *field, const alb_field *after) {
  const alb_field *other = after ? after + 1 : field->owner->fields;
  const alb_field *end = field->owner->fields + field->owner->count;
  for (; (field->roles & ALB_ROLE_OVERLAPS) && other < end; other++)
    if (other != field && alb_fields_overlap(field, other)) return other;
  return NULL;
}

/* A member with no `when` gives way to the members that have one. */
static bool is_stored(const alb_field *field, const alb_field *via, const char *owner) {
  if (!alb_is_live(field, via, owner)) return false;
  if (alb_has(field, ALB_WORD_TRANSIENT) && !(field->roles & COUNTING_ROLES)) return false;
  if (alb_tag_of(field, via)) return true;
  for (const alb_field *other = NULL; (other = next_overlap(field, other));)
    if (alb_tag_of(other, via)) return false;
  return true;
}

alb_member_use alb_use_of_member(const alb_cursor *record, const alb_field *field) {
  if (record->is_raw) return alb_has(field, ALB_WORD_TRANSIENT) ? MEMBER_IGNORED : MEMBER_RAW;
  const alb_field *via = alb_tagged_union(record->field);
  if (!alb_is_active(field, via, record->at)) return MEMBER_IGNORED;
  bool stored = is_stored(field, via, record->at);
  alb_member_use use = stored ? MEMBER_STORED : guides(field) ? MEMBER_ZEROED : MEMBER_IGNORED;
  for (const alb_field *other = NULL; (other = next_overlap(field, other));) {
    if (!alb_is_active(other, via, record->at)) continue;
    bool other_stored = is_stored(other, via, record->at);
    if ((other_stored && guides(field)) || (stored && guides(other))) return MEMBER_AMBIGUOUS;
    if (stored && other_stored) use = MEMBER_RAW;
  }
  return use;
}

bool alb_is_plain_bytes(const alb_cursor *value) {
  const alb_type *type = value->type;
  if (alb_guides_access(type) || alb_is_text_array(value)) return false;
  if (alb_is_scalar(type)) return !alb_has_rules(value) && !alb_is_long_double(type);
  if (type->kind == ALB_KIND_ARRAY) {
    alb_cursor element = alb_element_cursor(value, type->target, value->at);
    return alb_is_plain_bytes(&element);
  }
  size_t size = 0;
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    alb_cursor member = alb_field_cursor(value, field);
    if (field->bit_width || field->roles || alb_is_sequence(field) ||
        alb_has(field, ALB_WORD_TRANSIENT) || !alb_is_plain_bytes(&member))
      return false;
    size += field->type->size;
  }
  return size == type->size && !type->load;
}

bool alb_check_leaf(alb_job *job, const alb_cursor *value, const alb_step *step) {
  const alb_type *type = value->type;
  if (alb_is_text_array(value))
    return memchr(value->at, 0, type->count) ||
           alb_job_fail(job, step,
                        "the string has no zero byte at its end: if it needs none, mark the field "
                        "`len(%zu)`",
                        type->count);
  return !alb_is_scalar(type) || alb_check_scalar(job, value, step);
}

/* ---- Where a pointer may lead ---- */

typedef struct target {
  const alb_type *type;
  uint64_t size; /* of all that the pointer gives */
} target;

static bool lies_in_values(const alb_cursor *first, size_t count, uint64_t offset,
                           const target *wanted);

static bool lies_in_member(const alb_cursor *record, const alb_field *field, uint64_t offset,
                           const target *wanted) {
  bool is_inline = field->type->kind == ALB_KIND_ARRAY && !field->element;
  if (offset < field->offset || field->bit_width || (alb_is_sequence(field) && !is_inline) ||
      alb_is_terminated(field) || (field->roles & COUNTING_ROLES))
    return false;
  alb_member_use use = alb_use_of_member(record, field);
  if (use > MEMBER_RAW && (field->roles & ALB_ROLE_OVERLAPS)) return false;
  if (!alb_is_active(field, alb_tagged_union(record->field), record->at)) return false;
  alb_cursor member = alb_field_cursor(record, field);
  if (!alb_is_flexible(field)) return lies_in_values(&member, 1, offset - field->offset, wanted);
  alb_cursor first = alb_element_cursor(&member, field->type->target, member.at);
  return lies_in_values(&first, alb_element_count(&member), offset - field->offset, wanted);
}

static bool lies_in_values(const alb_cursor *first, size_t count, uint64_t offset,
                           const target *wanted) {
  const alb_type *type = first->type;
  uint64_t size = (uint64_t)count * type->size;
  if (offset >= size || wanted->size > size - offset) return false;
  if (!alb_guides_access(type) && !alb_guides_access(wanted->type)) return true;
  alb_cursor value = *first;
  value.at += offset - offset % type->size;
  offset %= type->size;
  /* A union says nothing of its members without the tag that is beside it. */
  if (!offset && alb_same_type(type, wanted->type)) return !alb_tagged_union(value.field);
  if (type->kind == ALB_KIND_ARRAY) {
    alb_cursor element = alb_element_cursor(&value, type->target, value.at);
    return lies_in_values(&element, type->count, offset, wanted);
  }
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (lies_in_member(&value, &type->fields[i], offset, wanted)) return true;
  return false;
}

bool alb_can_link(const alb_block_view *block, uint64_t offset, const alb_type *pointer,
                  size_t count) {
  const alb_type *type = alb_pointee(pointer);
  target wanted = {type, (uint64_t)count * (type->size ? type->size : 1)};
  bool is_plain = !alb_guides_access(type);
  if (offset > block->size) return false;
  if (!count) return true;
  if (wanted.size > block->size - offset || (uintptr_t)offset % type->align) return false;
  if (is_plain && pointer->target_const) return true;
  alb_cursor first = {block->type, block->at, .field = NULL};
  const alb_field *tail = block->count == 1 ? alb_flexible_field(block->type) : NULL;
  if (tail && lies_in_member(&first, tail, offset, &wanted)) return true;
  if (lies_in_values(&first, block->count, offset, &wanted)) return true;
  /* C may point just past an array, where the block has an element of zeros. */
  return !tail && count == 1 && offset == (uint64_t)block->count * block->type->size &&
         wanted.size <= block->type->size &&
         (is_plain
              ? !alb_guides_access(block->type)
              : alb_same_type(type, block->type) && alb_is_zero(block->at + offset, type->size));
}
