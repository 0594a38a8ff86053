/* Finds where a part of an old object is in the next one. Only alb_next_offset allocates. */
#include "reflect/reload/transaction.h"

static bool is_untyped(const alb_type *type) {
  return !type || type->kind == ALB_KIND_VOID || alb_completed(type)->kind == ALB_KIND_OPAQUE;
}

static bool is_flexible(const alb_type *type) {
  return type->kind == ALB_KIND_ARRAY && !type->count;
}

/* The end of an array counts, since C may point there. */
static bool reaches(const alb_field *field, size_t offset) {
  const alb_type *type = field->type;
  if (field->bit_width || offset < field->offset) return false;
  return is_flexible(type) || offset - field->offset < type->size + (type->kind == ALB_KIND_ARRAY);
}

bool alb_has_member(const alb_reload *reload, const alb_type *type, size_t offset,
                    const alb_type *wanted) {
  if (!offset && (is_untyped(wanted) || alb_corresponds(reload, type, wanted))) return true;
  if (type->kind == ALB_KIND_ARRAY)
    return type->target->size && (offset < type->size || !type->count) &&
           alb_has_member(reload, type->target, offset % type->target->size, wanted);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (reaches(field, offset) &&
        alb_has_member(reload, field->type, offset - field->offset, wanted))
      return true;
  }
  return false;
}

typedef struct search {
  const alb_reload *reload;
  const alb_type *wanted; /* or NULL */
  size_t size;
  bool past_end; /* it may be just past an array */
  bool is_pointer;
} search;

static bool is_wanted(const search *how, const alb_type *type) {
  if (how->is_pointer) return type->kind == ALB_KIND_POINTER;
  if (!how->wanted) return !how->size || type->size <= how->size;
  for (; type; type = type->base)
    if (alb_corresponds(how->reload, type, how->wanted)) return true;
  return false;
}

static bool descend(const search *how, const alb_pair *pair, size_t offset, alb_relocation *out);

static bool descend_elements(const search *how, const alb_pair *element, size_t offset,
                             size_t limit, alb_relocation *out) {
  size_t size = element->old->size, index = size ? offset / size : 0;
  offset -= index * size;
  bool is_end = index == limit && how->past_end && !offset;
  if ((index >= limit && !is_end) || !descend(how, element, offset, out)) return false;
  out->at += index * element->next->size;
  return true;
}

static bool descend_fields(const search *how, const alb_pair *pair, size_t offset,
                           alb_relocation *out) {
  for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++) {
    if (!move->next || move->next->bit_width || !reaches(move->old, offset) ||
        !descend(how, move->pair, offset - move->old->offset, out))
      continue;
    out->at += move->next->offset;
    if (!out->field) out->field = move->next;
    return true;
  }
  return false;
}

static bool descend(const search *how, const alb_pair *pair, size_t offset, alb_relocation *out) {
  *out = (alb_relocation){0, pair->next, NULL};
  if (!offset && is_wanted(how, pair->old)) return alb_can_convert(pair);
  if (pair->element) {
    size_t old = pair->old->count, next = pair->next->count;
    size_t limit = !next ? SIZE_MAX : old && old < next ? old : next;
    return descend_elements(how, pair->element, offset, limit, out);
  }
  return descend_fields(how, pair, offset, out);
}

/* Maps an offset that no member of the wanted type has: it is seen as another type, or is
   hidden. */
static bool find_bytes(const alb_pair *pair, size_t offset, uintptr_t *at) {
  if (pair->same) {
    *at += offset;
    return true;
  }
  if (pair->element && pair->element->old->size) {
    size_t size = pair->element->old->size, index = offset / size;
    *at += index * pair->element->next->size;
    return (index < pair->next->count || !pair->next->count) &&
           find_bytes(pair->element, offset % size, at);
  }
  alb_hidden_bytes hidden;
  for (size_t i = 0; i < pair->move_count; i++) {
    const alb_field_pair *move = &pair->moves[i];
    size_t inner = offset - move->old->offset;
    if (!move->next || offset < move->old->offset || inner >= move->old->type->size) continue;
    *at += move->next->offset;
    return find_bytes(move->pair, inner, at);
  }
  for (size_t i = 0; pair->partial && i <= pair->move_count; i++) {
    if (!alb_hidden_before(pair, i, &hidden) || !hidden.kept || offset < hidden.first ||
        offset >= hidden.last)
      continue;
    *at += hidden.to + offset - hidden.start;
    return true;
  }
  return false;
}

static bool find(search how, const alb_pair *pair, size_t offset, alb_relocation *out) {
  size_t size = pair->old->size;
  size_t index = size && !(pair->old->traits & ALB_TRAIT_FLEXIBLE) ? offset / size : 0;
  offset -= index * size;
  if (is_untyped(how.wanted)) how.wanted = NULL;
  how.is_pointer = !how.wanted && how.size == sizeof(void *); /* that is the likeliest meaning */
  bool found = descend(&how, pair, offset, out);
  if (!found && how.is_pointer) {
    how.is_pointer = false;
    found = descend(&how, pair, offset, out);
  }
  how.past_end = true;
  if (!found && how.wanted) found = descend(&how, pair, offset, out);
  if (!found) *out = (alb_relocation){0};
  if (!found && !find_bytes(pair, offset, &out->at)) return false;
  out->at += index * pair->next->size;
  return true;
}

bool alb_next_offset(alb_reload *reload, const alb_type *old, const alb_type *next, size_t offset,
                     const alb_type *wanted, alb_relocation *out) {
  const alb_pair *pair = next ? alb_pair_of(reload, old, next) : NULL;
  return pair && find((search){reload, .wanted = wanted}, pair, offset, out);
}

bool alb_next_address(const alb_reload *reload, uintptr_t address, const alb_type *wanted,
                      size_t size, alb_relocation *out) {
  const alb_region *region = alb_region_at(reload, address);
  bool is_end = !region;
  if (is_end) region = alb_region_ending_at(reload, address, wanted);
  *out = (alb_relocation){address, NULL, NULL};
  if (!region) return !alb_in_image(reload->old_image, address);
  char *start = alb_region_target(reload, region);
  size_t offset = address - region->span.address;
  search how = {reload, wanted, size, .past_end = is_end};
  bool in_array = is_end && region->pair->element; /* whose end is not the next array's start */
  if (!start ||
      !(in_array ? descend(&how, region->pair, offset, out) : find(how, region->pair, offset, out)))
    return false;
  out->at += (uintptr_t)start;
  return true;
}

bool alb_next_watched(const alb_reload *reload, const alb_watch *watch, alb_relocation *out) {
  return alb_next_address(reload, watch->address, watch->type, watch->size, out) &&
         (!watch->type || !out->type || alb_has_member(reload, out->type, 0, watch->type));
}
