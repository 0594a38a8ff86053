/* What the inspector may show of a field, and do to it. */
#include "reflect/inspect/node.h"
#include "reflect/object/roots.h"

bool alb_is_list(const alb_field *field) {
  if (!field) return false;
  if (field->element) return true;
  return alb_has(field, ALB_WORD_LEN) && field->type->target->kind != ALB_KIND_CHAR;
}

bool alb_is_vector(const alb_type *type) {
  for (size_t i = 0; i < type->count; i++)
    if (type->fields[i].type->kind != ALB_KIND_FLOAT) return false;
  return type->count;
}

static bool has_const_elements(const alb_field *field) {
  return field->type->target_const && (field->type->kind == ALB_KIND_ARRAY || alb_is_list(field));
}

const char *alb_why_fixed_value(const alb_type *type) {
  if (alb_is_smart_pointer(type)) return "read-only: C++ owns what it points to";
  if (type->standard == ALB_STD_TEXT_VIEW) return "read-only: C++ manages this text";
  if (type->standard == ALB_STD_FUNCTION) return "read-only: it is a function";
  return alb_contents(type) && type->fields->type->target_const ? "read-only" : NULL;
}

const char *alb_why_unwritable(const alb_field *field) {
  if (field->is_const || has_const_elements(field)) return "read-only";
  if (alb_why_read_only(field)) return alb_why_read_only(field);
  if (alb_is_list(field)) return NULL;
  if (field->type->standard) return alb_why_fixed_value(field->type);
  if (alb_has(field, ALB_WORD_LEN) || alb_points_to(field->type, ALB_KIND_CHAR))
    return "read-only: C manages this text";
  if (field->type->kind == ALB_KIND_POINTER && alb_has(field, ALB_WORD_OWNED))
    return "read-only: C owns what it points to";
  return NULL;
}

const char *alb_why_length_is_fixed(const alb_field *list, bool growing) {
  const char *reason = alb_why_unwritable(list);
  if (!reason) reason = alb_why_unresizable(list, growing);
  bool is_flexible = !list->element && list->type->kind == ALB_KIND_ARRAY && !list->type->count;
  return !reason && growing && is_flexible ? "only C knows how much room it has" : reason;
}

static bool is_active(const alb_node *record, const alb_field *field) {
  return alb_is_active(field, record->value.field, record->value.at);
}

bool alb_field_is_masked(const alb_node *record, const alb_field *field) {
  return record->masked || alb_masks(field, record->value.field);
}

static bool is_secret(const alb_field *field) {
  return field && alb_has(field, ALB_WORD_NET_TRANSIENT);
}

static bool holds_secret(const alb_type *type) {
  if (type->kind == ALB_KIND_ARRAY) return holds_secret(type->target);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (is_secret(&type->fields[i]) || holds_secret(type->fields[i].type)) return true;
  return false;
}

static bool overlaps_secret(const alb_node *record, const alb_field *field) {
  if (!(field->roles & ALB_ROLE_OVERLAPS)) return false;
  const alb_field *end = field->owner->fields + field->owner->count;
  for (const alb_field *other = field->owner->fields; other < end; other++)
    if (other != field && alb_fields_overlap(field, other) &&
        (is_secret(other) || holds_secret(other->type)) && is_active(record, other))
      return true;
  return false;
}

static bool gives_secret_away(const alb_node *record, const alb_field *field) {
  return field && (is_secret(field) || overlaps_secret(record, field));
}

bool alb_field_is_withheld(const alb_node *record, const alb_field *field) {
  for (size_t i = 0; field->formula && i < field->formula->count; i++)
    if (gives_secret_away(record, field->formula->terms[i].field)) return true;
  for (const alb_type *type = record->value.type; type != field->owner; type = type->base)
    if (is_secret(type->fields)) return true;
  return is_secret(field) || gives_secret_away(record, field->length) ||
         gives_secret_away(record, field->tag) ||
         (is_active(record, field) && overlaps_secret(record, field));
}

static bool holds_an_address(const alb_field *field) {
  const alb_type *type = field->type;
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  return type->kind == ALB_KIND_POINTER || type->standard || field->element ||
         alb_has(field, ALB_WORD_LEN);
}

bool alb_field_is_usable(const alb_node *record, const alb_field *field) {
  return is_active(record, field) &&
         !(alb_field_is_masked(record, field) && holds_an_address(field));
}

alb_sight alb_field_sight(const alb_node *record, const alb_field *field) {
  if (alb_field_is_withheld(record, field)) return ALB_SIGHT_WITHHELD;
  if (alb_field_is_usable(record, field)) return ALB_SIGHT_SHOWN;
  return is_active(record, field) ? ALB_SIGHT_UNTAGGED : ALB_SIGHT_INACTIVE;
}

static bool lies_in_secret(const alb_type *type, uintptr_t offset) {
  if (!type || offset >= type->size) return false;
  if (type->kind == ALB_KIND_ARRAY)
    return lies_in_secret(type->target, offset % type->target->size);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (offset - field->offset >= alb_field_extent(field)) continue;
    if (is_secret(field) || lies_in_secret(field->type, offset - field->offset)) return true;
  }
  return false;
}

/* A pointer to a whole object is not one to its first member. */
static bool is_secret_part(const alb_type *whole, uintptr_t start, const alb_node *pointer) {
  uintptr_t offset = (uintptr_t)alb_load_pointer(pointer->value.at) - start;
  for (const alb_type *type = whole; !offset && type && alb_is_record(type) && type->count;
       type = type->fields->type) {
    if (alb_same_type(type, pointer->value.type->target)) return false;
    if (is_secret(type->fields)) break;
  }
  return lies_in_secret(whole, offset);
}

bool alb_points_to_withheld(const alb_registry *registry, const alb_node *pointer) {
  if (pointer->value.owned || pointer->value.type->kind != ALB_KIND_POINTER) return false;
  if (pointer->value.field && pointer->value.field->element) return false;
  for (const alb_node *at = pointer->outer; at; at = at->outer)
    if (is_secret_part(at->value.type, (uintptr_t)at->value.at, pointer)) return true;
  for (size_t i = 0; i < registry->roots.count; i++) {
    const alb_watch *root = &((const alb_root *)registry->roots.items[i])->watch;
    if (root->linked && is_secret_part(root->type, root->address, pointer)) return true;
  }
  uintptr_t target = (uintptr_t)alb_load_pointer(pointer->value.at);
  const alb_watch *created = alb_watch_containing(registry->created, target);
  if (!created) created = alb_watch_containing(registry->loaded, target);
  return created && is_secret_part(created->type, created->address, pointer);
}
