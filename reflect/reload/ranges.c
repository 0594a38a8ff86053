/* Warns of numbers that a new `range` or `finite` does not allow, since a save would refuse them.
   The numbers are kept, because only the programmer knows what they should be. */
#include "reflect/reload/transaction.h"

/* What the fields around a value ask for in the next version. */
typedef struct demands {
  alb_checks checks;
  bool are_new;
} demands;

static bool check(alb_reload *reload, alb_pair_cursor at, demands around);

bool alb_has_new_checks(const alb_field *old, const alb_field *next) {
  const alb_checks *before = &old->checks, *after = &next->checks;
  if (after->finite && !before->finite) return true;
  return after->ranged &&
         (!before->ranged || alb_compare_arguments(after->min, before->min, 0) > 0 ||
          alb_compare_arguments(after->max, before->max, 1) < 0);
}

static bool check_number(alb_reload *reload, const alb_pair_cursor *at, alb_checks checks) {
  alb_scalar_rules rules = {at->pair->next, at->next, checks, ALB_AS_LOADING};
  alb_error error;
  char name[ALB_SPELLING_SIZE];
  if (alb_related(reload, at->next, RELATION_WARNED) ||
      alb_check_number(&rules, alb_read_number(rules.type, at->next, (char *)at->to), &error) ==
          ALB_OK)
    return true;
  return alb_relate(reload, at->next, RELATION_WARNED, at->next) &&
         alb_reload_warn(reload, "%s keeps a value that it no longer allows: %s",
                         alb_field_label(at->next, "", name), error.message);
}

static bool check_elements(alb_reload *reload, alb_pair_cursor at, size_t count, demands around) {
  for (; (around.are_new || at.pair->has_new_checks) && count--; alb_next_element(&at))
    if (!check(reload, at, around)) return false;
  return true;
}

static demands within(demands around, const alb_field *old, const alb_field *next) {
  return (demands){alb_checks_within(around.checks, &next->checks),
                   around.are_new || alb_has_new_checks(old, next)};
}

static bool check(alb_reload *reload, alb_pair_cursor at, demands around) {
  const alb_pair *pair = at.pair;
  if (!around.are_new && !pair->has_new_checks) return true;
  if (alb_is_scalar(pair->next)) return check_number(reload, &at, around.checks);
  if (pair->element) {
    size_t count = alb_enter_array(&at);
    return check_elements(reload, at, count, around);
  }
  for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (move->next && !move->old->element && alb_member_state(&at, move->old) == MEMBER_USED &&
        !check(reload, alb_enter_field(&at, move), within(around, move->old, move->next)))
      return false;
  return true;
}

static bool check_region(alb_reload *reload, const alb_region *region) {
  if (!region->pair || region->absorbed || region->kind == REGION_CONSTANT) return true;
  alb_pair_cursor at = alb_region_cursor(region, alb_region_target(reload, region));
  demands around = {0};
  if (region->kind == REGION_GLOBAL) {
    at.next = alb_next_field(reload, NULL, at.old);
    around = within(around, at.old, at.next);
  }
  return !at.to || check_elements(reload, at, region->count, around);
}

bool alb_check_ranges(alb_reload *reload) {
  for (size_t i = 0; i < reload->regions.count; i++)
    if (!check_region(reload, reload->regions.items[i])) return false;
  return true;
}
