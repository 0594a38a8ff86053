/* Steps from one spot to the next, with what each inherits. */
#include "reflect/inspect/cursor.h"

#include "reflect/object/watch.h"

enum { MAX_TEXT = 1 << 16 };

static const char part_of_const[] = "read-only, as part of a const object";

alb_spot alb_root_spot(const char *name, const alb_type *type, void *address) {
  return (alb_spot){.type = type, .address = address, .root = name, .step = ALB_STEP_ROOT};
}

alb_spot alb_loose_spot(const char *name, const alb_type *type, void *address) {
  alb_spot value = alb_root_spot(name, type, address);
  value.loose = true;
  return value;
}

alb_spot alb_named_root_spot(const alb_registry *registry, const char *name) {
  alb_value root = alb_find_root(registry, name);
  return alb_root_spot(name, root.type ? alb_true_type(registry, root.type, root.address) : NULL,
                       root.address);
}

static alb_spot part_of(alb_spot *outer, alb_step step, const alb_type *type, char *address) {
  alb_spot part = *outer;
  part.outer = outer;
  part.type = type;
  part.address = address;
  part.field = NULL;
  part.key = NULL;
  part.id = NULL;
  part.depth++;
  part.step = (uint8_t)step;
  return part;
}

static void obey(alb_spot *part, const alb_field *field) {
  part->checks = alb_checks_within(part->checks, &field->checks);
  if (!part->readonly) part->readonly = alb_why_unwritable(field);
}

alb_spot alb_field_spot(alb_spot *record, const alb_field *field) {
  alb_spot part = part_of(record, ALB_STEP_FIELD, field->type, record->address + field->offset);
  part.field = field;
  for (const alb_type *type = record->type; type != field->owner; type = type->base)
    obey(&part, type->fields);
  obey(&part, field);
  part.owns = alb_has(field, ALB_WORD_OWNED);
  part.is_const |= field->is_const && field->type->kind != ALB_KIND_POINTER;
  part.masked = alb_field_is_masked(record, field);
  part.moves |= (field->roles & ALB_ROLE_MASKS_POINTER) != 0;
  if (part.masked && !part.readonly) part.readonly = "read-only: it lies over a pointer";
  return part;
}

alb_spot alb_element_spot_at(alb_spot *elements, size_t index, void *address) {
  bool is_list = alb_is_list(elements->field);
  const alb_type *type = is_list ? alb_element_type(elements->field) : elements->type->target;
  alb_spot part = part_of(elements, ALB_STEP_ELEMENT, type, address);
  part.index = index;
  part.in_list |= is_list;
  part.moves |= is_list && (elements->field->element || elements->type->kind == ALB_KIND_POINTER);
  part.is_const |= elements->type->target_const;
  if (part.readonly) return part;
  if (part.is_const)
    part.readonly = part_of_const;
  else if (type->kind == ALB_KIND_POINTER && part.owns)
    part.readonly = "read-only: C owns what it points to";
  return part;
}

alb_spot alb_element_spot(alb_spot *elements, size_t index) {
  alb_spot part = alb_element_spot_at(elements, index, NULL);
  const alb_field *field = elements->field;
  if (field && field->element)
    part.address = field->container->get(elements->address, part.type->size, index);
  else if (elements->type->kind == ALB_KIND_POINTER)
    part.address = (char *)alb_load_pointer(elements->address) + index * part.type->size;
  else
    part.address = elements->address + index * part.type->size;
  return part;
}

alb_spot alb_entry_spot(alb_spot *map, const void *key) {
  const alb_container *container = map->field->container;
  alb_spot part = alb_element_spot_at(map, 0, NULL);
  part.key = key;
  if (container) part.address = container->find(map->address, part.type->size, key);
  return part;
}

const void *alb_spot_key(const alb_spot *entry) {
  const alb_spot *map = entry->outer;
  return entry->key ? entry->key
                    : map->field->container->key(map->address, entry->type->size, entry->index);
}

alb_spot alb_pointee_spot(const alb_registry *registry, alb_spot *pointer) {
  char *address = alb_load_pointer(pointer->address);
  bool is_const = pointer->is_const || pointer->type->target_const;
  return (alb_spot){.outer = pointer,
                    .type = alb_true_type(registry, alb_pointee(pointer->type), address),
                    .address = address,
                    .readonly = is_const ? part_of_const : NULL,
                    .depth = (uint16_t)(pointer->depth + 1),
                    .step = ALB_STEP_POINTEE,
                    .is_const = is_const,
                    .loose = pointer->loose,
                    .borrowed = pointer->borrowed || !pointer->owns};
}

/* Any other `char *` may be a cursor or a buffer, with no zero to end it. */
static bool points_to_text(const alb_spot *at) {
  return at->type->target_const || at->owns ||
         (at->field && (alb_has(at->field, ALB_WORD_LEN) || strcmp(at->field->name, "name") == 0));
}

bool alb_spot_is_text(const alb_spot *at) {
  if (alb_is_list(at->field)) return false;
  if (at->type->kind == ALB_KIND_ARRAY) return at->type->target->kind == ALB_KIND_CHAR;
  return alb_points_to(at->type, ALB_KIND_CHAR) && points_to_text(at);
}

bool alb_spot_has_elements(const alb_spot *at) {
  return alb_is_list(at->field) || (at->type->kind == ALB_KIND_ARRAY && !alb_spot_is_text(at));
}

bool alb_spot_is_object(const alb_spot *at) {
  if (at->step == ALB_STEP_FIELD || !alb_is_record(at->type)) return false;
  return at->step != ALB_STEP_ELEMENT || !alb_is_vector(at->type);
}

size_t alb_spot_count(const alb_spot *at) {
  const alb_field *field = at->field;
  if (field && field->element)
    return field->container ? field->container->count(at->address, field->element->size) : 0;
  if (!field || !alb_has(field, ALB_WORD_LEN)) return at->type->count;
  if (at->type->kind == ALB_KIND_POINTER && !alb_load_pointer(at->address)) return 0;
  const alb_field *length = field->length;
  int64_t count =
      length ? alb_load_field(length, at->outer->address + length->offset) : field->value;
  if (count < 0) return 0;
  return at->type->count && (size_t)count > at->type->count ? at->type->count : (size_t)count;
}

/* Text in a script's array need not end before the array does. */
static size_t room_at(const alb_registry *registry, const char *text) {
  const alb_watch *block = alb_watch_containing(registry->blocks, (uintptr_t)text);
  return block ? block->address + block->size - (uintptr_t)text : SIZE_MAX;
}

alb_chars alb_spot_text(const alb_registry *registry, const alb_spot *at) {
  bool is_pointer = at->type->kind == ALB_KIND_POINTER;
  bool is_counted = at->field && alb_has(at->field, ALB_WORD_LEN);
  const char *start = is_pointer ? alb_load_pointer(at->address) : at->address;
  if (!start || alb_points_to_withheld(registry, at)) return (alb_chars){0};
  size_t most = is_pointer && !is_counted ? room_at(registry, start) : alb_spot_count(at);
  if (most > MAX_TEXT) most = MAX_TEXT;
  const char *end = is_counted ? NULL : memchr(start, '\0', most);
  return (alb_chars){start, end ? (size_t)(end - start) : most};
}

alb_chars alb_spot_name(const alb_registry *registry, alb_spot *object) {
  const alb_field *field = alb_find_field(object->type, "name");
  if (!field || alb_field_sight(object, field) != ALB_SIGHT_SHOWN) return (alb_chars){0};
  alb_spot name = alb_field_spot(object, field);
  return alb_spot_is_text(&name) ? alb_spot_text(registry, &name) : (alb_chars){0};
}
