/* Steps from one node to the next, with what each inherits. */
#include "reflect/inspect/node.h"

#include "reflect/object/watch.h"

enum { MAX_TEXT = 1 << 16 };

static const char part_of_const[] = "read-only, as part of a const object";

alb_node alb_root_node(const char *name, const alb_type *type, void *address) {
  alb_node root = {.declared = {type, .at = address}, .root = name, .kind = ALB_NODE_ROOT};
  root.value = type ? alb_open_standard(&root.declared) : root.declared;
  return root;
}

alb_node alb_loose_node(const char *name, const alb_type *type, void *address) {
  alb_node value = alb_root_node(name, type, address);
  value.loose = true;
  return value;
}

alb_node alb_named_root_node(const alb_registry *registry, const char *name) {
  alb_value root = alb_find_root(registry, name);
  return alb_root_node(name, root.type ? alb_true_type(registry, root.type, root.address) : NULL,
                       root.address);
}

static alb_node part_of(alb_node *outer, alb_node_kind kind, alb_cursor value) {
  alb_node part = *outer;
  part.outer = outer;
  part.declared = value;
  part.value = alb_open_standard(&value);
  part.key = NULL;
  part.id = NULL;
  part.depth++;
  part.kind = (uint8_t)kind;
  return part;
}

static void obey(alb_node *part, const alb_field *field) {
  part->value.checks = alb_checks_within(part->value.checks, &field->checks);
  if (!part->readonly) part->readonly = alb_why_unwritable(field);
}

alb_node alb_field_node(alb_node *record, const alb_field *field) {
  alb_node part = part_of(record, ALB_NODE_FIELD, alb_field_cursor(&record->value, field));
  for (const alb_type *type = record->value.type; type != field->owner; type = type->base)
    obey(&part, type->fields);
  obey(&part, field);

  part.is_const |= field->is_const && field->type->kind != ALB_KIND_POINTER;
  part.masked = alb_field_is_masked(record, field);
  part.moves |= (field->roles & ALB_ROLE_MASKS_POINTER) != 0;
  if (part.masked && !part.readonly) part.readonly = "read-only: it lies over a pointer";
  return part;
}

alb_node alb_element_node_at(alb_node *elements, size_t index, void *address) {
  bool is_list = alb_is_list(elements->value.field);
  const alb_type *type =
      is_list ? alb_element_type(elements->value.field) : elements->value.type->target;
  alb_node part =
      part_of(elements, ALB_NODE_ELEMENT, alb_element_cursor(&elements->value, type, address));
  part.index = index;
  part.in_list |= is_list;
  part.moves |=
      is_list && (elements->value.field->element || elements->value.type->kind == ALB_KIND_POINTER);
  part.is_const |= elements->value.type->target_const;
  if (part.readonly) return part;
  if (part.is_const)
    part.readonly = part_of_const;
  else if (type->kind == ALB_KIND_POINTER && part.value.owned)
    part.readonly = "read-only: C owns what it points to";
  else
    part.readonly = alb_why_fixed_value(type);
  return part;
}

alb_node alb_element_node(alb_node *elements, size_t index) {
  return alb_element_node_at(elements, index, alb_element_at(&elements->value, index));
}

alb_node alb_entry_node(alb_node *map, const void *key) {
  alb_node part = alb_element_node_at(map, 0, alb_find_entry(&map->value, key));
  part.key = key;
  return part;
}

const void *alb_node_key(const alb_node *entry) {
  return entry->key ? entry->key : alb_key_at(&entry->outer->value, entry->index);
}

alb_node alb_pointee_node(const alb_registry *registry, alb_node *pointer) {

  bool is_const = pointer->is_const || pointer->value.type->target_const;
  alb_cursor pointee = alb_pointee_cursor(registry, &pointer->value);
  return (alb_node){.value = alb_open_standard(&pointee),
                    .declared = pointee,
                    .outer = pointer,
                    .readonly = is_const ? part_of_const : NULL,
                    .depth = (uint16_t)(pointer->depth + 1),
                    .kind = ALB_NODE_POINTEE,
                    .is_const = is_const,
                    .loose = pointer->loose,
                    .borrowed = pointer->borrowed || !pointer->value.owned};
}

/* Any other `char *` may be a cursor or a buffer, with no zero to end it. */
static bool points_to_text(const alb_node *at) {
  return at->value.type->target_const || at->value.owned ||
         (at->value.field &&
          (alb_has(at->value.field, ALB_WORD_LEN) || strcmp(at->value.field->name, "name") == 0));
}

bool alb_node_is_text(const alb_node *at) {
  if (alb_is_list(at->value.field)) return false;
  if (alb_is_std_text(at->value.type)) return true;
  if (at->value.type->kind == ALB_KIND_ARRAY) return at->value.type->target->kind == ALB_KIND_CHAR;
  return alb_points_to(at->value.type, ALB_KIND_CHAR) && points_to_text(at);
}

bool alb_node_has_elements(const alb_node *at) {
  return alb_is_list(at->value.field) ||
         (at->value.type->kind == ALB_KIND_ARRAY && !alb_node_is_text(at));
}

bool alb_node_is_object(const alb_node *at) {
  if (at->value.field && (at->kind == ALB_NODE_FIELD || alb_is_list(at->value.field))) return false;
  if (at->property || !alb_has_fields(at->value.type)) return false;
  return at->kind != ALB_NODE_ELEMENT || !alb_is_vector(at->value.type);
}

/* Text in a script's array need not end before the array does. */
static size_t room_at(const alb_registry *registry, const char *text) {
  const alb_watch *block = alb_watch_containing(registry->blocks, (uintptr_t)text);
  return block ? block->address + block->size - (uintptr_t)text : SIZE_MAX;
}

alb_chars alb_node_text(const alb_registry *registry, const alb_node *at) {
  alb_chars text;
  if (alb_is_std_text(at->value.type)) {
    text.start = alb_std_text(at->value.type, at->value.at, &text.length);
    return text;
  }
  bool is_pointer = at->value.type->kind == ALB_KIND_POINTER;
  bool is_counted = at->value.field && alb_has(at->value.field, ALB_WORD_LEN);
  const char *start = is_pointer ? alb_load_pointer(at->value.at) : at->value.at;
  if (!start || alb_points_to_withheld(registry, at)) return (alb_chars){0};
  size_t most =
      is_pointer && !is_counted ? room_at(registry, start) : alb_element_count(&at->value);
  if (most > MAX_TEXT) most = MAX_TEXT;
  const char *end = is_counted ? NULL : memchr(start, '\0', most);
  return (alb_chars){start, end ? (size_t)(end - start) : most};
}

bool alb_node_serial(const alb_node *object, alb_number *serial) {
  const alb_field *field = alb_find_field(object->value.type, "id");
  if (!field || !alb_is_integer(field->type) || alb_field_sight(object, field) != ALB_SIGHT_SHOWN)
    return false;
  *serial = alb_read_number(field->type, field, object->value.at + field->offset);
  return true;
}

alb_node *alb_nearest_object(const alb_node *at) {
  while (at && !alb_node_is_object(at)) at = at->outer;
  return (alb_node *)at;
}

alb_chars alb_node_name(const alb_registry *registry, alb_node *object) {
  const alb_field *field = alb_find_field(object->value.type, "name");
  if (!field || alb_field_sight(object, field) != ALB_SIGHT_SHOWN) return (alb_chars){0};
  alb_node name = alb_field_node(object, field);
  return alb_node_is_text(&name) ? alb_node_text(registry, &name) : (alb_chars){0};
}
