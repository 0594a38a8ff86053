/* Which parts of an old value are in use. */
#include "reflect/reload/transaction.h"

alb_tagging alb_tagging_of(const alb_field *field, const char *owner) {
  if (!field->tag) return (alb_tagging){0};
  return (alb_tagging){field->tag, alb_load_field(field->tag, owner + field->tag->offset)};
}

static alb_use_state guarded_state(const alb_field *field, const char *owner, alb_tagging tagging) {
  if (field->tag) tagging = alb_tagging_of(field, owner);
  if (!tagging.tag || !alb_has(field, ALB_WORD_WHEN)) return MEMBER_UNSURE;
  return alb_member_is_active(field, tagging.tag, tagging.value) ? MEMBER_USED : MEMBER_UNUSED;
}

static bool overlap(const alb_field *a, const alb_field *b) {
  return a->offset < b->offset + alb_field_extent(b) && b->offset < a->offset + alb_field_extent(a);
}

alb_use_state alb_member_state(const alb_field *field, const char *owner, alb_tagging tagging) {
  alb_use_state state = guarded_state(field, owner, tagging);
  if (state != MEMBER_UNSURE) return state;
  if (!(field->roles & ALB_ROLE_OVERLAPS)) return MEMBER_USED;
  for (size_t i = 0; i < field->owner->count; i++) {
    const alb_field *other = &field->owner->fields[i];
    if (overlap(field, other) && guarded_state(other, owner, tagging) == MEMBER_USED)
      return MEMBER_UNUSED;
  }
  return MEMBER_UNSURE;
}

size_t alb_integer_member(const alb_field *field, const char *owner) {
  int64_t value = alb_load_field(field, owner + field->offset);
  return value > 0 ? (size_t)value : 0;
}

/* The next version's annotation counts too, so that adding one mends a refusal with no restart. */
bool alb_member_count(const alb_pair *pair, const alb_move *move, const char *owner, size_t *out) {
  const alb_field *field = alb_has(move->old, ALB_WORD_LEN) ? move->old : move->next;
  if (!field || !alb_has(field, ALB_WORD_LEN)) return false;
  const alb_field *length = field == move->old ? field->length : NULL;
  for (size_t i = 0; field->length && !length && i < pair->move_count; i++)
    if (pair->moves[i].next == field->length && alb_is_integer(pair->moves[i].old->type))
      length = pair->moves[i].old;
  if (field->length && !length) return false;
  *out = length ? alb_integer_member(length, owner) : (size_t)field->value;
  return true;
}

const alb_move *alb_flexible_member(const alb_pair *pair) {
  const alb_move *last = pair->move_count ? &pair->moves[pair->move_count - 1] : NULL;
  return last && last->old->type->kind == ALB_KIND_ARRAY && !last->old->type->count ? last : NULL;
}
