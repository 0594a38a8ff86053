/* Gives added fields their `init` values. The hooks run on a scratch object, and the added fields
   are taken from it. The rest of it is then destroyed, so that nothing that `init` made leaks. */
#include "reflect/object/release.h"
#include "reflect/object/value.h"
#include "reflect/reload/transaction.h"

typedef struct transfer {
  char *from, *to; /* two objects of the next type */
  size_t size;
} transfer;

/* A field that owns or points to anything is moved, not copied. A pointer into the scratch object
   is redirected to the real one. */
static void take_bytes(const transfer *objects, const alb_type *type, size_t offset, size_t size) {
  memcpy(objects->to + offset, objects->from + offset, size);
  if (!(type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE))) return;
  memset(objects->from + offset, 0, size);
  alb_redirect_inner_pointers(objects->to + offset, size, objects->from, objects->to,
                              objects->size);
}

static bool overlaps_carried(const alb_pair *pair, const alb_field *field) {
  for (size_t i = 0; (field->roles & ALB_ROLE_OVERLAPS) && i < pair->move_count; i++)
    if (pair->moves[i].next && alb_fields_overlap(field, pair->moves[i].next)) return true;
  return false;
}

/* The members of a union that is added whole share bytes, which must be taken only once. */
static void take_field(const transfer *objects, const alb_field *field, size_t offset) {
  const char *from = objects->from + offset;
  if (field->bit_width)
    alb_store_field(field, objects->to + offset, alb_load_field(field, from));
  else if (!(field->roles & ALB_ROLE_OVERLAPS) ||
           alb_is_zero(objects->to + offset, field->type->size))
    take_bytes(objects, field->type, offset, field->type->size);
}

static void take_added(const transfer *objects, const alb_pair *pair, size_t offset) {
  if (!pair->has_added) return;
  if (pair->element) {
    size_t size = pair->element->next->size, old = pair->old->count, next = pair->next->count;
    for (size_t i = 0; i < old && i < next; i++)
      take_added(objects, pair->element, offset + i * size);
    if (old && next > old && pair->element->next->kind != ALB_KIND_CHAR)
      take_bytes(objects, pair->element->next, offset + old * size, (next - old) * size);
  }
  for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (move->next && !(move->next->roles & ALB_ROLE_OVERLAPS) && !move->next->element)
      take_added(objects, move->pair, offset + move->next->offset);
  for (size_t i = 0; i < pair->added_count; i++)
    if (!overlaps_carried(pair, pair->added[i]))
      take_field(objects, pair->added[i], offset + pair->added[i]->offset);
  /* The scratch object's finalizer must not count on elements that were taken from it. */
  for (size_t i = 0; i < pair->added_count; i++) {
    const alb_field *length = pair->added[i]->length;
    if (length && pair->added[i]->type->kind == ALB_KIND_POINTER)
      alb_store_field(length, objects->from + offset + length->offset, 0);
  }
}

bool alb_give_defaults(alb_reload *reload, alb_region *region) {
  alb_pair *pair = region->pair;
  const alb_type *type = pair->next;
  if (!pair->has_added || !(type->traits & ALB_TRAIT_INIT) || alb_has_class(pair)) return true;
  if (!pair->scratch) pair->scratch = alb_edit_allocate(&reload->edit, type->size, type->align);
  char *scratch = pair->scratch;
  for (size_t i = 0; scratch && i < region->count; i++) {
    if (!alb_construct_values(type, scratch, 1, reload->error)) return false;
    take_added(&(transfer){scratch, region->to + i * type->size, type->size}, pair, 0);
    alb_release_values(reload->registry, type, scratch, 1);
    region->started = true;
  }
  return scratch;
}

static bool holds_pointers(const alb_type *type, const char *object) {
  if (!(type->traits & ALB_TRAIT_POINTER)) return false;
  if (!alb_is_record(type)) return !alb_is_zero(object, type->size);
  for (size_t i = 0; i < type->count; i++)
    if (holds_pointers(type->fields[i].type, object + type->fields[i].offset)) return true;
  return false;
}

/* When a reload fails, the values that it took from `init` are moved back to a scratch object, and
   destroyed there. */
void alb_release_defaults(alb_reload *reload) {
  for (size_t r = 0; r < reload->regions.count; r++) {
    const alb_region *region = reload->regions.items[r];
    for (size_t i = 0; region->started && i < region->count; i++) {
      const alb_type *type = region->pair->next;
      char *scratch = memset(region->pair->scratch, 0, type->size);
      take_added(&(transfer){region->to + i * type->size, scratch, type->size}, region->pair, 0);
      if (holds_pointers(type, scratch)) alb_release_values(reload->registry, type, scratch, 1);
    }
  }
}
