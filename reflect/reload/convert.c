/* Carries values to their next layout, field by field. Pointers are copied, and patched later. */
#include "reflect/object/number.h"
#include "reflect/reload/transaction.h"

/* One value, and the fields that hold it. */
typedef struct cursor {
  const char *from;
  char *to;
  const alb_field *old, *next; /* `next` only if the value is all of that field */
  alb_tagging tagging;
  size_t count;
  bool counted;
} cursor;

static bool convert(alb_reload *reload, alb_pair *pair, cursor at);

static const char *label(cursor at, char buffer[ALB_SPELLING_SIZE]) {
  return alb_field_label(at.old, "a value", buffer);
}

static bool convert_scalar(alb_reload *reload, const alb_pair *pair, cursor at) {
  alb_scalar_rules rules = {pair->next, at.next, .options = ALB_AS_LOADING | ALB_FIT_ONLY};
  alb_error error;
  char name[ALB_SPELLING_SIZE];
  if (alb_convert_scalar(pair->old, at.next ? at.old : NULL, at.from, &rules, at.to, &error) ==
      ALB_OK)
    return true;
  return alb_refuse(reload, "%s: %s", label(at, name), error.message);
}

static bool convert_elements(alb_reload *reload, alb_pair *element, cursor at, size_t count) {
  if (element->same) {
    memcpy(at.to, at.from, count * element->old->size);
    return true;
  }
  at.next = NULL;
  at.counted = false;
  for (size_t i = 0; i < count; i++) {
    if (!convert(reload, element, at)) return false;
    at.from += element->old->size;
    at.to += element->next->size;
  }
  return true;
}

/* Counts the elements that must be kept when an array shrinks: all but the zeros at its end. */
static size_t count_in_use(const alb_pair *pair, cursor at) {
  size_t count = pair->old->count, size = pair->element->old->size;
  const char *end = pair->element->old->kind == ALB_KIND_CHAR ? memchr(at.from, 0, count) : NULL;
  if (end) return (size_t)(end - at.from) + 1;
  while (count && alb_is_zero(at.from + (count - 1) * size, size)) count--;
  return count;
}

static bool convert_array(alb_reload *reload, const alb_pair *pair, cursor at) {
  char name[ALB_SPELLING_SIZE];
  size_t count = pair->old->count, room = pair->next->count;
  if (!count && !at.counted)
    return alb_refuse(reload, "%s has no known length: give it `len`", label(at, name));
  if (!room && count) return alb_refuse(reload, "%s has become a flexible array", label(at, name));
  if (at.counted && (at.count < count || !count))
    count = at.count;
  else if (count > room)
    count = count_in_use(pair, at);
  if (room && count > room)
    return alb_refuse(reload, "%s has %zu elements, which do not fit in %zu", label(at, name),
                      count, room);
  return convert_elements(reload, pair->element, at, count);
}

/* In a union with no tag, every member is copied. A second pass verifies that none overwrote
   another. */
static bool convert_unsure(alb_reload *reload, const alb_move *move, cursor owner, bool verifies) {
  char name[ALB_SPELLING_SIZE];
  const char *from = owner.from + move->old->offset;
  char *to = owner.to + move->next->offset;
  size_t size = alb_field_extent(move->old);
  bool same = move->pair->same && move->old->bit_offset == move->next->bit_offset &&
              move->old->bit_width == move->next->bit_width;
  if (same && !verifies) memcpy(to, from, size);
  if (same ? memcmp(to, from, size) == 0 : alb_is_zero(from, size)) return true;
  return alb_refuse(reload,
                    "%s has changed in a union, and nothing tells which member is in use: give "
                    "the union a `tag`",
                    alb_field_label(move->old, "", name));
}

static bool convert_field(alb_reload *reload, const alb_pair *pair, const alb_move *move,
                          cursor owner) {
  const alb_field *old = move->old, *next = move->next;
  cursor at = {owner.from + old->offset, owner.to + next->offset, old, next,
               .tagging = alb_tagging_of(old, owner.from)};
  if (old->bit_width || next->bit_width)
    if (alb_can_convert(move->pair)) return convert_scalar(reload, move->pair, at);
  at.counted = alb_member_count(pair, move, owner.from, &at.count);
  return convert(reload, move->pair, at);
}

/* A value that does not fit its next field is no failure if a migrate hook reads it. */
static bool leave_to_hook(alb_reload *reload, const alb_move *move) {
  if (!move->read_by_hook || reload->error->status != ALB_ERROR_DATA) return false;
  reload->failed = false;
  return true;
}

static bool warn_of_removed(alb_reload *reload, alb_pair *pair) {
  char name[ALB_SPELLING_SIZE];
  if (pair->warned || !alb_corresponds(reload, pair->old, pair->next)) return true;
  pair->warned = true;
  for (const alb_move *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (!move->next && !move->read_by_hook &&
        !alb_reload_warn(reload, "%s is removed, and its values are dropped",
                         alb_field_label(move->old, "", name)))
      return false;
  return true;
}

static bool convert_record(alb_reload *reload, alb_pair *pair, cursor at) {
  const alb_move *end = pair->moves + pair->move_count;
  bool has_unsure = false;
  if (pair->partial && alb_corresponds(reload, pair->old, pair->next) &&
      !alb_carry_hidden(reload, pair, at.from, at.to))
    return false;
  for (const alb_move *move = pair->moves; move < end; move++) {
    alb_use_state state =
        move->next ? alb_member_state(move->old, at.from, at.tagging) : MEMBER_UNUSED;
    has_unsure |= state == MEMBER_UNSURE;
    if (state == MEMBER_UNUSED) continue;
    bool done = state == MEMBER_USED ? convert_field(reload, pair, move, at)
                                     : convert_unsure(reload, move, at, false);
    if (!done && !leave_to_hook(reload, move)) return false;
  }
  for (const alb_move *move = pair->moves; has_unsure && move < end; move++)
    if (move->next && alb_member_state(move->old, at.from, at.tagging) == MEMBER_UNSURE &&
        !convert_unsure(reload, move, at, true) && !leave_to_hook(reload, move))
      return false;
  return warn_of_removed(reload, pair);
}

static bool convert(alb_reload *reload, alb_pair *pair, cursor at) {
  char name[ALB_SPELLING_SIZE], old[ALB_SPELLING_SIZE], next[ALB_SPELLING_SIZE];
  if (pair->same && !(pair->old->traits & ALB_TRAIT_FLEXIBLE)) {
    memcpy(at.to, at.from, pair->old->size);
    return true;
  }
  if (!alb_can_convert(pair))
    return alb_refuse(
        reload, "%s was %s and is now %s: rename it%s", label(at, name),
        alb_spell(pair->old, false, false, old), alb_spell(pair->next, false, false, next),
        at.old && !at.old->owner ? ""
                                 : ", or give its struct a new `version` and a `migrate` hook");
  if (pair->element) return convert_array(reload, pair, at);
  return alb_is_scalar(pair->old) ? convert_scalar(reload, pair, at)
                                  : convert_record(reload, pair, at);
}

bool alb_convert_region(alb_reload *reload, const alb_region *region) {
  cursor at = {.from = alb_region_start(region), .to = region->to, .old = region->via};
  const alb_pair *element = region->pair->element;
  if (element && !region->pair->old->count) return true; /* a global of unknown length */
  return convert_elements(reload, region->pair, at, region->count);
}
