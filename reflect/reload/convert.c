/* Carries values to their next layout, field by field. Pointers are copied, and patched later. */
#include "reflect/reload/transaction.h"

static bool convert(alb_reload *reload, const alb_pair_cursor *at);

#define LABEL(at) alb_field_label((at)->old, "a value", (char[ALB_SPELLING_SIZE]){0})

static bool convert_scalar(alb_reload *reload, const alb_pair_cursor *at) {
  alb_scalar_rules rules = {at->pair->next, at->next, .options = ALB_AS_LOADING | ALB_FIT_ONLY};
  alb_error error;
  return alb_convert_scalar(at->pair->old, at->old, at->from, &rules, (char *)at->to, &error) ==
             ALB_OK ||
         alb_refuse(reload, "%s: %s", LABEL(at), error.message);
}

static bool duplicate(alb_reload *reload, const alb_pair_cursor *at, size_t count) {
  if (alb_has_class(at->pair)) return alb_move_classes(reload, *at, count);
  memcpy((char *)at->to, at->from, count * at->pair->old->size);
  return true;
}

static bool convert_elements(alb_reload *reload, alb_pair_cursor at, size_t count) {
  if (at.pair->same) return duplicate(reload, &at, count);
  for (; count--; alb_next_element(&at))
    if (!convert(reload, &at)) return false;
  return true;
}

/* Counts the elements that must be kept when an array shrinks: all but the zeros at its end. */
static size_t count_in_use(const alb_pair *pair, const char *from) {
  size_t count = pair->old->count, size = pair->element->old->size;
  const char *end = pair->element->old->kind == ALB_KIND_CHAR ? memchr(from, 0, count) : NULL;
  if (end) return (size_t)(end - from) + 1;
  while (count && alb_is_zero(from + (count - 1) * size, size)) count--;
  return count;
}

static bool convert_array(alb_reload *reload, alb_pair_cursor at) {
  size_t count = at.pair->old->count, room = at.pair->next->count;
  if (!count && at.count == ALB_UNCOUNTED)
    return alb_refuse(reload, "%s has no known length: give it `len`", LABEL(&at));
  if (!room && count) return alb_refuse(reload, "%s has become a flexible array", LABEL(&at));
  if (at.count < count || !count)
    count = at.count;
  else if (count > room)
    count = count_in_use(at.pair, at.from);
  if (room && count > room)
    return alb_refuse(reload, "%s has %zu elements, which do not fit in %zu", LABEL(&at), count,
                      room);
  alb_enter_array(&at);
  return convert_elements(reload, at, count);
}

/* In a union with no tag, every member is copied. A second pass verifies that none overwrote
   another. */
static bool convert_unsure(alb_reload *reload, const alb_pair_cursor *at, bool verifies) {
  size_t size = alb_field_extent(at->old);
  bool same = at->pair->same && at->old->bit_offset == at->next->bit_offset &&
              at->old->bit_width == at->next->bit_width;
  if (same && !verifies) memcpy((char *)at->to, at->from, size);
  if (same ? memcmp((char *)at->to, at->from, size) == 0 : alb_is_zero(at->from, size)) return true;
  return alb_refuse(reload,
                    "%s has changed in a union, and nothing tells which member is in use: give "
                    "the union a `tag`",
                    LABEL(at));
}

/* A value that does not fit its next field is no failure if a migrate hook reads it. */
static bool leave_to_hook(alb_reload *reload, const alb_field_pair *move) {
  if (!move->read_by_hook || reload->error->status != ALB_ERROR_DATA) return false;
  reload->error->status = ALB_OK;
  return true;
}

static bool warn_of_removed(alb_reload *reload, alb_pair *pair) {
  char name[ALB_SPELLING_SIZE];
  if (pair->warned || !alb_corresponds(reload, pair->old, pair->next)) return true;
  pair->warned = true;
  for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (!move->next && !move->read_by_hook &&
        !alb_reload_warn(reload, "%s is removed, and its values are dropped",
                         alb_field_label(move->old, "", name)))
      return false;
  return true;
}

static ALB_INLINE bool convert_member(alb_reload *reload, const alb_pair_cursor *record,
                                      const alb_field_pair *move, alb_use_state state,
                                      bool verifies) {
  alb_pair_cursor at = alb_enter_field(record, move);
  bool is_bit_field = (at.old->bit_width || at.next->bit_width) && alb_can_convert(at.pair);
  bool done = state == MEMBER_UNSURE ? convert_unsure(reload, &at, verifies)
              : is_bit_field         ? convert_scalar(reload, &at)
                                     : convert(reload, &at);
  return done || leave_to_hook(reload, move);
}

static bool convert_record(alb_reload *reload, const alb_pair_cursor *at) {
  alb_pair *pair = at->pair;
  const alb_field_pair *end = pair->moves + pair->move_count;
  bool has_unsure = false;
  if (pair->old->standard) return true; /* a container, which is built anew later */
  if (alb_hidden_layout(pair->old) && alb_hidden_layout(pair->old) != alb_hidden_layout(pair->next))
    return alb_refuse(reload, "the private members of %s have changed, or a type that they lead to",
                      pair->old->name);
  if (alb_has_class(pair) && !reload->copies_for_hook && !alb_check_changed_class(reload, at))
    return false;
  if (pair->partial && alb_corresponds(reload, pair->old, pair->next) &&
      !alb_carry_hidden(reload, pair, at->from, (char *)at->to))
    return false;
  for (const alb_field_pair *move = pair->moves; move < end; move++) {
    alb_use_state state = move->next ? alb_member_state(at, move->old) : MEMBER_UNUSED;
    has_unsure |= state == MEMBER_UNSURE;
    if (state != MEMBER_UNUSED && !convert_member(reload, at, move, state, false)) return false;
  }
  for (const alb_field_pair *move = pair->moves; has_unsure && move < end; move++)
    if (move->next && alb_member_state(at, move->old) == MEMBER_UNSURE &&
        !convert_member(reload, at, move, MEMBER_UNSURE, true))
      return false;
  return warn_of_removed(reload, pair);
}

static bool convert(alb_reload *reload, const alb_pair_cursor *at) {
  char old[ALB_SPELLING_SIZE], next[ALB_SPELLING_SIZE];
  const alb_pair *pair = at->pair;
  if (pair->same && !(pair->old->traits & ALB_TRAIT_FLEXIBLE)) return duplicate(reload, at, 1);
  if (!alb_can_convert(pair))
    return alb_refuse(
        reload, "%s was %s and is now %s: rename it%s", LABEL(at),
        alb_spell(pair->old, false, false, old), alb_spell(pair->next, false, false, next),
        at->old && !at->old->owner ? ""
                                   : ", or give its struct a new `version` and a `migrate` hook");
  if (pair->element) return convert_array(reload, *at);
  return alb_is_scalar(pair->old) ? convert_scalar(reload, at) : convert_record(reload, at);
}

bool alb_convert_region(alb_reload *reload, const alb_region *region) {
  if (region->pair->element && !region->pair->old->count)
    return true; /* a global of unknown length */
  reload->copies_for_hook = region->kind == REGION_SCRATCH;
  return convert_elements(reload, alb_region_cursor(region, region->to), region->count);
}
