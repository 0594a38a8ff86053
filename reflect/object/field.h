/* Steps through the live parts of a value, as its fields' annotations define them. `owner` is the
   address of a field's struct or union, and `via` is the field that holds that, or NULL. */
#ifndef ALBEDO_REFLECT_OBJECT_FIELD_H
#define ALBEDO_REFLECT_OBJECT_FIELD_H

#include "reflect/object/factory.h"
#include "reflect/object/number.h"
#include "reflect/registry/class.h"
#include "reflect/registry/formula.h"
#include "reflect/registry/standard.h"

/* A value in memory, with what the fields around it say of it. */
typedef struct alb_cursor {
  const alb_type *type;
  char *at;
  const alb_field *field; /* NULL for an element or a whole object */
  const alb_field *owned; /* the field by which pointers here are owned, or NULL */
  alb_checks checks;      /* its own, and those of the fields around it */
  bool is_raw;            /* it overlaps other members, so its bytes may be anything */
  bool is_fresh;          /* the edit made it, so nothing that is written here need be undone */
} alb_cursor;

static inline bool alb_is_sequence(const alb_field *field) {
  return field && (alb_has(field, ALB_WORD_LEN) || field->element);
}

/* `field`, if its pointers are owned; else NULL. */
static inline const alb_field *alb_owning(const alb_field *field) {
  return alb_has(field, ALB_WORD_OWNED) ? field : NULL;
}

static inline const alb_type *alb_pointee(const alb_type *pointer) {
  return alb_completed(pointer->target);
}

/* Of a sequence. Those of a `void *` are bytes. */
static inline const alb_type *alb_element_type(const alb_field *field) {
  const alb_type *type = field->element ? field->element : field->type->target;
  return type->kind == ALB_KIND_VOID ? alb_builtin(ALB_T_UINT8) : type;
}

/* Of a field with `len`. A negative length is huge. */
static inline uint64_t alb_length_of(const alb_field *field, const char *owner) {
  const alb_field *length = field->length;
  if (field->formula) return (uint64_t)alb_formula_of_fields(field->formula, owner);
  return (uint64_t)(length ? alb_load_field(length, owner + length->offset) : field->value);
}

/* Of a pointer with `len`: how many elements its block has room for. */
static inline uint64_t alb_room_of(const alb_field *field, const char *owner) {
  const alb_field *room = field->capacity;
  return room ? (uint64_t)alb_load_field(room, owner + room->offset) : alb_length_of(field, owner);
}

/* The size of a block of elements. Characters are followed by a zero. */
static inline size_t alb_block_size(const alb_field *field, size_t count) {
  const alb_type *element = alb_element_type(field);
  size_t size = count * element->size + (element->kind == ALB_KIND_CHAR && !field->capacity);
  return size ? size : 1;
}

/* As alb_room_of, but it believes a field that only seems to be the capacity. */
static inline uint64_t alb_likely_room_of(const alb_field *field, const char *owner) {
  const alb_field *likely = field->likely_capacity;
  uint64_t room = alb_room_of(field, owner);
  int64_t claimed = likely ? alb_load_field(likely, owner + likely->offset) : 0;
  return claimed > 0 && (uint64_t)claimed > room ? (uint64_t)claimed : room;
}

/* The bytes that surely belong to a block of `count` elements, whose `size` may be a guess. */
static inline size_t alb_sure_size(const alb_field *field, size_t count, size_t size) {
  return field && field->likely_capacity ? alb_block_size(field, count) : size;
}

/* The flexible array member that ends a struct and has a `len`, or NULL. */
static inline const alb_field *alb_flexible_field(const alb_type *type) {
  if (!(type->traits & ALB_TRAIT_FLEXIBLE) || type->kind != ALB_KIND_STRUCT) return NULL;
  const alb_field *last = &type->fields[type->count - 1];
  return last->type->kind == ALB_KIND_ARRAY && !last->type->count && alb_has(last, ALB_WORD_LEN)
             ? last
             : NULL;
}

static inline size_t alb_size_with_tail(const alb_type *type, size_t count) {
  const alb_field *tail = alb_flexible_field(type);
  size_t size = type->size + (tail ? count * tail->type->target->size : 0);
  return size ? size : 1;
}

static inline size_t alb_object_size(const alb_type *type, const char *object) {
  const alb_field *tail = alb_flexible_field(type);
  return alb_size_with_tail(type, tail ? alb_length_of(tail, object) : 0);
}

/* `field`, if it is a union whose members go by a tag beside it. */
static inline const alb_field *alb_tagged_union(const alb_field *field) {
  return field && field->tag && !alb_has(field, ALB_WORD_WHEN) ? field : NULL;
}

/* The tag that says whether a member is in use, or NULL. `via` is from alb_tagged_union. */
static inline const alb_field *alb_tag_of(const alb_field *member, const alb_field *via) {
  return via ? via->tag : alb_has(member, ALB_WORD_WHEN) ? member->tag : NULL;
}

/* The tag that a member's `when` refers to, or NULL. `offset` gets its distance from `owner`. */
static inline const alb_field *alb_guarding_tag(const alb_field *member, const alb_field *via,
                                                ptrdiff_t *offset) {
  if (!alb_has(member, ALB_WORD_WHEN)) return NULL;
  if (member->tag) {
    *offset = (ptrdiff_t)member->tag->offset;
    return member->tag;
  }
  if (!via || !alb_tagged_union(via) || via->type != member->owner) return NULL;
  *offset = (ptrdiff_t)via->tag->offset - (ptrdiff_t)via->offset;
  return via->tag;
}

/* Whether a member shares its bytes with a pointer, with no tag to say which is there. */
static inline bool alb_masks(const alb_field *member, const alb_field *via) {
  return (member->roles & ALB_ROLE_MASKS_POINTER) &&
         !alb_guarding_tag(member, via, &(ptrdiff_t){0});
}

/* A member is active unless its `when` says otherwise. Only an active one may be read or written.
 */
static inline bool alb_is_active(const alb_field *member, const alb_field *via, const char *owner) {
  ptrdiff_t offset = 0;
  const alb_field *tag = alb_guarding_tag(member, via, &offset);
  return !tag || alb_member_is_active(member, tag, alb_load_field(tag, owner + offset));
}

/* The same, but a tagged union's member that has no `when` never holds a value of its own. */
static inline bool alb_is_live(const alb_field *member, const alb_field *via, const char *owner) {
  return alb_has(member, ALB_WORD_WHEN) ? alb_is_active(member, via, owner)
                                        : !alb_tagged_union(via);
}

/* How many elements a field with `len` has in use, if its bytes are at `at`. */
static inline size_t alb_length_in_use(const alb_field *field, const char *at) {
  int64_t count = (int64_t)alb_length_of(field, at - field->offset);
  if (count < 0 || (field->type->kind == ALB_KIND_POINTER && !alb_load_pointer(at))) return 0;
  size_t room = field->type->count;
  return room && (size_t)count > room ? room : (size_t)count;
}

/* Zeroes the fields in a pointer's `len`, for when that has become NULL. `at` is the pointer. */
static inline void alb_zero_length(const alb_field *field, char *at) {
  char *owner = at - field->offset;
  if (field->length) alb_store_field(field->length, owner + field->length->offset, 0);
  for (size_t i = 0; field->formula && i < field->formula->count; i++) {
    const alb_term *term = &field->formula->terms[i];
    if (term->field && !term->member) alb_store_field(term->field, owner + term->field->offset, 0);
  }
}

/* How many pointers come before the NULL that ends a list, which may itself be NULL. */
static inline size_t alb_terminated_count(const char *list) {
  size_t count = 0;
  while (list && alb_load_pointer(list + count * sizeof(void *))) count++;
  return count;
}

static inline alb_cursor alb_field_cursor(const alb_cursor *record, const alb_field *field) {
  return (alb_cursor){.type = field->type,
                      .at = (char *)((uintptr_t)record->at + field->offset),
                      .field = field,
                      .owned = alb_owning(field),
                      .checks = alb_checks_within(record->checks, &field->checks),
                      .is_fresh = record->is_fresh};
}

static inline alb_cursor alb_element_cursor(const alb_cursor *holder, const alb_type *type,
                                            char *at) {
  alb_cursor element = *holder;
  element.type = type, element.at = at, element.field = NULL;
  return element;
}

/* Whether loading tells the factory of an owned object. Of any other, its pointer says it all. */
static inline bool alb_needs_record(const alb_type *type) {
  return type->is_base || type->base || (type->traits & ALB_TRAIT_FINALIZE);
}

/* What an owned pointer to `declared` points to. */
static inline const alb_type *alb_true_type(const alb_registry *registry, const alb_type *declared,
                                            const void *object) {
  const alb_type *made = declared->is_base ? alb_owned_type(registry, declared, object) : NULL;
  return made ? made : declared;
}

/* The same, and a C++ object's address as that. The object must be alive. */
static inline alb_value alb_true_object(const alb_registry *registry, const alb_type *declared,
                                        void *object) {
  alb_value whole = alb_dynamic_type(declared, object);
  return whole.type != declared ? whole
                                : (alb_value){alb_true_type(registry, declared, object), object};
}

/* ---- field.c ---- */

/* Whether it is a function pointer that shares its bytes, and only with function pointers. */
bool alb_is_function_variant(const alb_field *field);

/* A record's fields in order, with its base's in place of the base. NULL past the end. */
const alb_field *alb_flat_field(const alb_type *record, size_t index);

/* Says why only C may write a field that is not const, or gives NULL. */
const char *alb_why_read_only(const alb_field *field);

/* The object that a pointer leads to. It has the type that it was made with, if that is known. */
alb_cursor alb_pointee_cursor(const alb_registry *registry, const alb_cursor *pointer);

/* These serve arrays, fields with `len`, and containers alike. */
size_t alb_element_count(const alb_cursor *elements);
char *alb_element_at(const alb_cursor *elements, size_t index);

/* The first of these elements, if they lie side by side; else NULL. */
char *alb_contiguous_elements(const alb_cursor *elements, size_t first, size_t end);

/* For maps. The first gives NULL if there is no such entry. */
char *alb_find_entry(const alb_cursor *map, const void *key);
const void *alb_key_at(const alb_cursor *map, size_t index);

#endif
