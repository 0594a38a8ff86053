/* What a field's annotations make of its bytes. `owner` is the address of its struct or union. */
#ifndef ALBEDO_REFLECT_OBJECT_FIELD_H
#define ALBEDO_REFLECT_OBJECT_FIELD_H

#include "reflect/object/factory.h"
#include "reflect/registry/scalar.h"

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

/* The first of a container's `count` elements, if they lie side by side; else NULL. */
static inline char *alb_contiguous_elements(const alb_field *field, void *at, size_t count) {
  size_t size = field->element->size;
  char *first = field->container->get(at, size, 0);
  for (size_t i = 1; i < count; i++)
    if ((uintptr_t)field->container->get(at, size, i) != (uintptr_t)first + i * size) return NULL;
  return first;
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

static inline bool alb_is_live(const alb_field *member, const alb_field *via, const char *owner) {
  const alb_field *tag = alb_tag_of(member, via);
  if (!tag) return true;
  return alb_member_is_active(member, tag,
                              alb_load_field(tag, owner - (via ? via->offset : 0) + tag->offset));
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

#endif
