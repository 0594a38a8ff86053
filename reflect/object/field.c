#include "reflect/object/field.h"

/* This takes the fields that it passes off `index`. */
static const alb_field *find_flat(const alb_type *type, size_t *index) {
  const alb_field *inherited = type->base ? find_flat(type->base, index) : NULL;
  if (inherited) return inherited;
  size_t first = type->base != NULL;
  if (first + *index < type->count) return &type->fields[first + *index];
  *index -= type->count - first;
  return NULL;
}

const alb_field *alb_flat_field(const alb_type *record, size_t index) {
  return find_flat(record, &index);
}

const char *alb_why_read_only(const alb_field *field) {
  if (field->checks.readonly) return "read-only";
  if (field->roles & ALB_ROLE_LENGTH) return "read-only: it is the length of another field";
  if (field->roles & ALB_ROLE_OPERAND)
    return "read-only: the length of another field depends on it";
  if (field->roles & ALB_ROLE_CAPACITY) return "read-only: it is the capacity of another field";
  return NULL;
}

alb_cursor alb_pointee_cursor(const alb_registry *registry, const alb_cursor *pointer) {
  char *object = alb_load_pointer(pointer->at);
  const alb_type *declared = alb_pointee(pointer->type);
  alb_value whole = pointer->owned ? alb_true_object(registry, declared, object)
                                   : (alb_value){alb_true_type(registry, declared, object), object};
  return (alb_cursor){whole.type, whole.address, .field = NULL};
}

size_t alb_element_count(const alb_cursor *elements) {
  const alb_field *field = elements->field;
  if (!alb_is_sequence(field)) return elements->type->count;
  if (!field->element) return alb_length_in_use(field, elements->at);
  return field->container ? field->container->count(elements->at, field->element->size) : 0;
}

char *alb_element_at(const alb_cursor *elements, size_t index) {
  const alb_field *field = elements->field;
  size_t size = (alb_is_sequence(field) ? alb_element_type(field) : elements->type->target)->size;
  if (field && field->element) return field->container->get(elements->at, size, index);
  bool is_pointer = elements->type->kind == ALB_KIND_POINTER;
  return (is_pointer ? (char *)alb_load_pointer(elements->at) : elements->at) + index * size;
}

char *alb_contiguous_elements(const alb_cursor *elements, size_t first, size_t end) {
  const alb_field *field = elements->field;
  char *start = alb_element_at(elements, first);
  for (size_t i = first + 1; field && field->element && i < end; i++) {
    size_t size = field->element->size;
    if ((uintptr_t)field->container->get(elements->at, size, i) !=
        (uintptr_t)start + (i - first) * size)
      return NULL;
  }
  return start;
}

char *alb_find_entry(const alb_cursor *map, const void *key) {
  const alb_container *container = map->field->container;
  return container ? container->find(map->at, map->field->element->size, key) : NULL;
}

const void *alb_key_at(const alb_cursor *map, size_t index) {
  return map->field->container->key(map->at, map->field->element->size, index);
}

bool alb_is_function_variant(const alb_field *field) {
  if (!(field->roles & ALB_ROLE_OVERLAPS) || alb_has(field, ALB_WORD_WHEN)) return false;
  const alb_type *record = field->owner;
  for (const alb_field *other = record->fields; other < record->fields + record->count; other++)
    if (alb_fields_overlap(field, other) &&
        (!alb_points_to(other->type, ALB_KIND_FUNCTION) || other->offset != field->offset))
      return false;
  return true;
}
