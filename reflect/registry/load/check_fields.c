/* Resolves and checks the annotations on a struct's or union's fields. */
#include "reflect/registry/class.h"
#include "reflect/registry/load/load.h"
#include "reflect/registry/name_guess.h"

static bool link_base(alb_loader *loader, alb_field *field) {
  if (!alb_has(field, ALB_WORD_BASE)) return true;
  if (field != field->owner->fields || field->offset || field->type->kind != ALB_KIND_STRUCT ||
      field->owner->kind != ALB_KIND_STRUCT || field->type->is_handle)
    return alb_misplaced(loader, ALB_WORD_BASE, "a struct that is a struct's first member");
  field->owner->base = field->type;
  return true;
}

static bool link_tag(alb_loader *loader, alb_field *field) {
  if (!alb_link_sibling(loader, field, ALB_WORD_TAG, &field->tag)) return false;
  if (!field->tag) return true;
  if (!alb_is_scalar(field->tag->type) || field->tag->type->kind == ALB_KIND_FLOAT)
    return alb_misplaced(loader, ALB_WORD_TAG, "to name an enum or an integer");
  if (field->type->kind != ALB_KIND_UNION && !alb_has(field, ALB_WORD_WHEN))
    return alb_misplaced(loader, ALB_WORD_TAG, "a union, or a member with 'when'");
  field->tag->roles |= ALB_ROLE_TAG;
  return true;
}

static bool link_capacity(alb_loader *loader, alb_field *field) {
  if (!alb_link_sibling(loader, field, ALB_WORD_CAPACITY, &field->capacity)) return false;
  if (!field->capacity) return true;
  if (field->type->kind != ALB_KIND_POINTER || !alb_has(field, ALB_WORD_OWNED) || !field->length)
    return alb_misplaced(loader, ALB_WORD_CAPACITY, "a pointer that has 'owned' and len(field)");
  if (!alb_is_integer(field->capacity->type))
    return alb_misplaced(loader, ALB_WORD_CAPACITY, "to name an integer");
  field->capacity->roles |= ALB_ROLE_CAPACITY;
  return true;
}

static bool link_spelled(alb_loader *loader, alb_field *field, alb_word word, alb_type **out) {
  const alb_attribute_desc *attribute = alb_attribute(&field->attributes, word, 0);
  if (attribute) *out = alb_parse_type(loader, attribute->text).type;
  return !attribute || *out;
}

static bool link_container(alb_loader *loader, alb_field *field) {
  const alb_attribute_desc *attribute = alb_attribute(&field->attributes, ALB_WORD_CONTAINER, 0);
  if (!attribute) return true;
  if (field->type->kind == ALB_KIND_POINTER) field->element = field->type->target;
  if (!link_spelled(loader, field, ALB_WORD_ELEMENT, &field->element) ||
      !link_spelled(loader, field, ALB_WORD_KEY, &field->key))
    return false;
  if (!field->element || (!field->element->size && field->element->kind != ALB_KIND_ARRAY))
    return alb_misplaced(loader, ALB_WORD_CONTAINER, "element(T), with a T that has a size");
  if (!field->key) return true;
  if (!attribute->container->key || !attribute->container->find)
    return alb_misplaced(loader, ALB_WORD_KEY, "an alb_container with key and find");
  if (!alb_is_scalar(field->key) && !alb_points_to(field->key, ALB_KIND_CHAR))
    return alb_misplaced(loader, ALB_WORD_KEY, "a number, an enum or a string");
  return true;
}

/* Whether wrong bytes in it could lead a reader outside the object. */
static bool steers_reads(const alb_type *type) {
  if (type->kind == ALB_KIND_ARRAY) return steers_reads(type->target);
  if (type->standard || (type->cxx && !(type->cxx->flags & ALB_CLASS_TRIVIAL_COPY))) return true;
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (alb_has(&type->fields[i], ALB_WORD_CONTAINER) || alb_has(&type->fields[i], ALB_WORD_LEN) ||
        steers_reads(type->fields[i].type))
      return true;
  return type->kind == ALB_KIND_POINTER;
}

/* C++ may put other members in an empty class, and in the padding at the end of a base. */
static bool may_share_bytes(const alb_field *field) {
  const alb_type *type = field->type;
  return (field->owner->cxx && alb_has(field, ALB_WORD_BASE)) ||
         (alb_is_record(type) && type->size == 1 && !type->count && !type->partial);
}

static bool in_order(const alb_type *record) {
  for (size_t i = 1; i < record->count; i++)
    if (alb_first_bit(&record->fields[i]) < alb_end_bit(&record->fields[i - 1])) return false;
  return true;
}

/* Members of anonymous unions show only as fields that share bytes. */
static void mark_overlaps(alb_type *record) {
  if (in_order(record)) return;
  alb_field *end = record->fields + record->count;
  for (alb_field *a = record->fields; a < end; a++) {
    if (may_share_bytes(a)) continue;
    bool steers = steers_reads(a->type) || (a->roles & (ALB_ROLE_LENGTH | ALB_ROLE_OPERAND));
    for (alb_field *b = record->fields; b < end; b++) {
      if (a == b || !alb_fields_overlap(a, b) || may_share_bytes(b)) continue;
      a->roles |= ALB_ROLE_OVERLAPS;
      if (!steers) continue;
      a->roles |= ALB_ROLE_MASKS_POINTER;
      b->roles |= ALB_ROLE_MASKS_POINTER;
    }
  }
}

static void guess_capacity(alb_field *list) {
  if (list->type->kind != ALB_KIND_POINTER || !alb_has(list, ALB_WORD_OWNED) || !list->length ||
      list->capacity || list->formula || list->element)
    return;
  int best = 0;
  for (alb_field *field = list->owner->fields; field < list->owner->fields + list->owner->count;
       field++) {
    alb_capacity_facts facts = {field->name, list->name, list->length->name, field - list,
                                field - list->length};
    int score = alb_is_integer(field->type) && !field->roles ? alb_capacity_score(&facts) : 0;
    if (score > best) best = score, list->likely_capacity = field;
  }
}

bool alb_link_record(alb_loader *loader, alb_type *record) {
  for (size_t i = 0; i < record->count; i++) {
    alb_field *field = &record->fields[i];
    if (!field->attributes.count) continue;
    alb_at(loader, record->name, field->name);
    if (alb_has(field, ALB_WORD_OWNED) && field->type->kind != ALB_KIND_POINTER &&
        field->type->kind != ALB_KIND_ARRAY)
      return alb_misplaced(loader, ALB_WORD_OWNED, "a pointer");
    if (!link_base(loader, field) || !alb_link_length(loader, field) || !link_tag(loader, field) ||
        !link_container(loader, field) || !link_capacity(loader, field) ||
        !alb_link_elements(loader, field))
      return false;
  }
  for (size_t i = 0; i < record->count; i++)
    if ((record->fields[i].roles & ALB_ROLE_OPERAND) && (record->fields[i].roles & ALB_ROLE_LENGTH))
      record->fields[i].roles |= ALB_ROLE_SHARED_LENGTH;
  mark_overlaps(record);
  for (size_t i = 0; i < record->count; i++) guess_capacity(&record->fields[i]);
  return true;
}
