/* What the inspector may show of a field, and do to it. */
#include "reflect/inspect/cursor.h"
#include "reflect/object/roots.h"

static size_t flat_count(const alb_type *record) {
  return record->base ? flat_count(record->base) + record->count - 1 : record->count;
}

const alb_field *alb_flat_field(const alb_type *record, size_t index) {
  if (!record->base) return alb_field_at(record, index);
  size_t inherited = flat_count(record->base);
  return index < inherited ? alb_flat_field(record->base, index)
                           : alb_field_at(record, index - inherited + 1);
}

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

const char *alb_why_unwritable(const alb_field *field) {
  if (field->checks.readonly || field->is_const || has_const_elements(field)) return "read-only";
  if (field->roles & ALB_ROLE_LENGTH) return "read-only: it is the length of another field";
  if (field->roles & ALB_ROLE_CAPACITY) return "read-only: it is the capacity of another field";
  if (alb_is_list(field)) return NULL;
  if (alb_has(field, ALB_WORD_LEN) || alb_points_to(field->type, ALB_KIND_CHAR))
    return "read-only: C manages this text";
  if (field->type->kind == ALB_KIND_POINTER && alb_has(field, ALB_WORD_OWNED))
    return "read-only: C owns what it points to";
  return NULL;
}

static const char *why_container_is_fixed(const alb_field *list, bool growing) {
  const alb_container *container = list->container;
  if (!container) return "its module is unloaded";
  if (!list->key) return container->resize ? NULL : "its container has no resize";
  if (growing) return container->insert ? NULL : "its container has no insert";
  return container->remove ? NULL : "its container has no remove";
}

const char *alb_why_unresizable(const alb_field *list, bool growing) {
  const alb_field *length = list->length;
  if (alb_why_unwritable(list)) return alb_why_unwritable(list);
  if (list->element) return why_container_is_fixed(list, growing);
  if (!length) return "its length is fixed";
  if (length->is_const || length->checks.readonly) return "its length is read-only";
  if (length->roles & ALB_ROLE_SHARED_LENGTH) return "its length counts other fields too";
  if (list->type->kind == ALB_KIND_ARRAY)
    return list->type->count || !growing ? NULL : "only C knows how much room it has";
  if (!alb_has(list, ALB_WORD_OWNED)) return "C manages this array: it is not marked owned";
  if (!growing) return NULL;
  if (!list->capacity) return "only C knows how much room it has: annotate it with capacity(...)";
  return alb_element_type(list)->align > _Alignof(max_align_t)
             ? "the allocator cannot align its elements"
             : NULL;
}

/* The tag that says whether the field is in use, or NULL; and the tag's address. */
static const alb_field *guard_of(const alb_spot *record, const alb_field *field, const char **at) {
  if (!alb_has(field, ALB_WORD_WHEN)) return NULL;
  if (field->tag) {
    *at = record->address + field->tag->offset;
    return field->tag;
  }
  const alb_field *via = record->field;
  if (!via || !via->tag || alb_has(via, ALB_WORD_WHEN)) return NULL;
  *at = record->address - via->offset + via->tag->offset;
  return via->tag;
}

static bool is_active(const alb_spot *record, const alb_field *field) {
  const char *at = NULL;
  const alb_field *tag = guard_of(record, field, &at);
  return !tag || alb_member_is_active(field, tag, alb_load_field(tag, at));
}

bool alb_field_is_masked(const alb_spot *record, const alb_field *field) {
  const char *at = NULL;
  return record->masked ||
         ((field->roles & ALB_ROLE_MASKS_POINTER) && !guard_of(record, field, &at));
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

static bool overlaps_secret(const alb_spot *record, const alb_field *field) {
  if (!(field->roles & ALB_ROLE_OVERLAPS)) return false;
  const alb_field *end = field->owner->fields + field->owner->count;
  for (const alb_field *other = field->owner->fields; other < end; other++)
    if (other != field && alb_first_bit(other) < alb_end_bit(field) &&
        alb_first_bit(field) < alb_end_bit(other) &&
        (is_secret(other) || holds_secret(other->type)) && is_active(record, other))
      return true;
  return false;
}

static bool gives_secret_away(const alb_spot *record, const alb_field *field) {
  return field && (is_secret(field) || overlaps_secret(record, field));
}

bool alb_field_is_withheld(const alb_spot *record, const alb_field *field) {
  for (const alb_type *type = record->type; type != field->owner; type = type->base)
    if (is_secret(type->fields)) return true;
  return is_secret(field) || gives_secret_away(record, field->length) ||
         gives_secret_away(record, field->tag) ||
         (is_active(record, field) && overlaps_secret(record, field));
}

static bool holds_an_address(const alb_field *field) {
  const alb_type *type = field->type;
  while (type->kind == ALB_KIND_ARRAY) type = type->target;
  return type->kind == ALB_KIND_POINTER || field->element || alb_has(field, ALB_WORD_LEN);
}

bool alb_field_is_usable(const alb_spot *record, const alb_field *field) {
  return is_active(record, field) &&
         !(alb_field_is_masked(record, field) && holds_an_address(field));
}

alb_sight alb_field_sight(const alb_spot *record, const alb_field *field) {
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
static bool is_secret_part(const alb_type *whole, uintptr_t start, const alb_spot *pointer) {
  uintptr_t offset = (uintptr_t)alb_load_pointer(pointer->address) - start;
  for (const alb_type *type = whole; !offset && type && alb_is_record(type) && type->count;
       type = type->fields->type) {
    if (alb_same_type(type, pointer->type->target)) return false;
    if (is_secret(type->fields)) break;
  }
  return lies_in_secret(whole, offset);
}

bool alb_points_to_withheld(const alb_registry *registry, const alb_spot *pointer) {
  if (pointer->owns || pointer->type->kind != ALB_KIND_POINTER) return false;
  if (pointer->field && pointer->field->element) return false;
  for (const alb_spot *at = pointer->outer; at; at = at->outer)
    if (is_secret_part(at->type, (uintptr_t)at->address, pointer)) return true;
  for (size_t i = 0; i < registry->roots.count; i++) {
    const alb_watch *root = &((const alb_root *)registry->roots.items[i])->watch;
    if (root->linked && is_secret_part(root->type, root->address, pointer)) return true;
  }
  uintptr_t target = (uintptr_t)alb_load_pointer(pointer->address);
  const alb_watch *created = alb_watch_containing(registry->created, target);
  if (!created) created = alb_watch_containing(registry->loaded, target);
  return created && is_secret_part(created->type, created->address, pointer);
}
