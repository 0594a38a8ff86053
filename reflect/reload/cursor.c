/* Steps through an old value and its next layout together, and tells which parts are in use. */
#include "reflect/registry/formula.h"
#include "reflect/reload/transaction.h"

static alb_use_state tagged_state(const alb_pair_cursor *record, const alb_field *field) {
  if (!alb_guarding_tag(field, record->old, &(ptrdiff_t){0})) return MEMBER_UNSURE;
  return alb_is_active(field, record->old, record->from) ? MEMBER_USED : MEMBER_UNUSED;
}

alb_use_state alb_member_state(const alb_pair_cursor *record, const alb_field *field) {
  alb_use_state state = tagged_state(record, field);
  if (state != MEMBER_UNSURE) return state;
  if (!(field->roles & ALB_ROLE_OVERLAPS)) return MEMBER_USED;
  for (size_t i = 0; i < field->owner->count; i++) {
    const alb_field *other = &field->owner->fields[i];
    if (alb_fields_overlap(field, other) && tagged_state(record, other) == MEMBER_USED)
      return MEMBER_UNUSED;
  }
  return MEMBER_UNSURE;
}

size_t alb_integer_member(const alb_field *field, const char *owner) {
  int64_t value = alb_load_field(field, owner + field->offset);
  return value > 0 ? (size_t)value : 0;
}

/* A formula reads its own version's layout. */
static size_t formula_count(const alb_pair *pair, const alb_field_pair *move,
                            const alb_field *field, const char *owner) {
  if (field != move->old && !pair->same) return ALB_UNCOUNTED;
  int64_t count = alb_formula_of_fields(field->formula, owner);
  return count > 0 ? (size_t)count : 0;
}

/* The next version's annotation counts too, so that adding one mends a refusal with no restart. */
size_t alb_member_count(const alb_pair *pair, const alb_field_pair *move, const char *owner) {
  const alb_field *field = alb_has(move->old, ALB_WORD_LEN) ? move->old : move->next;
  if (!field || !alb_has(field, ALB_WORD_LEN)) return ALB_UNCOUNTED;
  if (field->formula) return formula_count(pair, move, field, owner);
  if (!field->length) return (size_t)field->value;
  if (field == move->old) return alb_integer_member(field->length, owner);
  for (size_t i = 0; i < pair->move_count; i++)
    if (pair->moves[i].next == field->length && alb_is_integer(pair->moves[i].old->type))
      return alb_integer_member(pair->moves[i].old, owner);
  return ALB_UNCOUNTED;
}

size_t alb_enter_array(alb_pair_cursor *at) {
  size_t count = at->pair->old->count, room = at->pair->next->count;
  if (count && !room)
    count = 0; /* it has become a flexible array, which has no room yet */
  else if (at->count != ALB_UNCOUNTED && (at->count < count || !count))
    count = at->count;
  at->pair = at->pair->element;
  at->count = ALB_UNCOUNTED;
  return room && room < count ? room : count;
}

const alb_field_pair *alb_flexible_member(const alb_pair *pair) {
  const alb_field_pair *last = pair->move_count ? &pair->moves[pair->move_count - 1] : NULL;
  return last && last->old->type->kind == ALB_KIND_ARRAY && !last->old->type->count ? last : NULL;
}

void alb_redirect_inner_pointers(char *bytes, size_t size, const char *from, char *to,
                                 size_t object_size) {
  for (size_t i = 0; i + sizeof(void *) <= size; i += sizeof(void *)) {
    size_t inside = (uintptr_t)alb_load_pointer(bytes + i) - (uintptr_t)from;
    if (inside < object_size) alb_store_pointer(bytes + i, to + inside);
  }
}
