/* Warns of numbers that a new `range` or `finite` does not allow, since a save would refuse them.
   The numbers are kept, because only the programmer knows what they should be. */
#include "reflect/object/number.h"
#include "reflect/reload/transaction.h"

/* One value in both versions, and what the fields around it ask for. */
typedef struct cursor {
  const char *from, *to;
  const alb_field *field; /* the innermost, of the next version */
  alb_checks checks;
  alb_tagging tagging;
  size_t count; /* of an array's elements in use, if `counted` */
  bool counted;
  bool is_due; /* those checks have changed */
} cursor;

static bool check(alb_reload *reload, const alb_pair *pair, cursor at);

bool alb_has_new_checks(const alb_field *old, const alb_field *next) {
  const alb_checks *before = &old->checks, *after = &next->checks;
  if (after->finite && !before->finite) return true;
  return after->ranged &&
         (!before->ranged || alb_compare_arguments(after->min, before->min, 0) > 0 ||
          alb_compare_arguments(after->max, before->max, 1) < 0);
}

static bool check_number(alb_reload *reload, const alb_type *type, cursor at) {
  alb_scalar_rules rules = {type, at.field, at.checks, ALB_AS_LOADING};
  alb_error error;
  char name[ALB_SPELLING_SIZE];
  if (alb_related(reload, at.field, RELATION_WARNED) ||
      alb_check_number(&rules, alb_read_number(type, at.field, at.to), &error) == ALB_OK)
    return true;
  return alb_relate(reload, at.field, RELATION_WARNED, at.field) &&
         alb_reload_warn(reload, "%s keeps a value that it no longer allows: %s",
                         alb_field_label(at.field, "", name), error.message);
}

static bool check_elements(alb_reload *reload, const alb_pair *element, cursor at, size_t count) {
  at.counted = false;
  for (size_t i = 0; (at.is_due || element->has_new_checks) && i < count; i++) {
    if (!check(reload, element, at)) return false;
    at.from += element->old->size;
    at.to += element->next->size;
  }
  return true;
}

static bool check_array(alb_reload *reload, const alb_pair *pair, cursor at) {
  size_t count = pair->old->count, room = pair->next->count;
  if (at.counted && (at.count < count || !count)) count = at.count;
  return check_elements(reload, pair->element, at, room && room < count ? room : count);
}

static void enter(cursor *at, const alb_field *old, const alb_field *next) {
  at->field = next;
  at->checks = alb_checks_within(at->checks, &next->checks);
  at->is_due |= alb_has_new_checks(old, next);
}

static bool check_field(alb_reload *reload, const alb_pair *pair, const alb_move *move, cursor at) {
  if (!move->next || move->old->element ||
      alb_member_state(move->old, at.from, at.tagging) != MEMBER_USED)
    return true;
  enter(&at, move->old, move->next);
  at.counted = alb_member_count(pair, move, at.from, &at.count);
  at.tagging = alb_tagging_of(move->old, at.from);
  at.from += move->old->offset;
  at.to += move->next->offset;
  return check(reload, move->pair, at);
}

static bool check(alb_reload *reload, const alb_pair *pair, cursor at) {
  if (!at.is_due && !pair->has_new_checks) return true;
  if (alb_is_scalar(pair->next)) return check_number(reload, pair->next, at);
  if (pair->element) return check_array(reload, pair, at);
  for (size_t i = 0; i < pair->move_count; i++)
    if (!check_field(reload, pair, &pair->moves[i], at)) return false;
  return true;
}

static bool check_region(alb_reload *reload, const alb_region *region) {
  if (!region->pair || region->absorbed || region->kind == REGION_CONSTANT) return true;
  cursor at = {.from = alb_region_start(region), .to = alb_region_target(reload, region)};
  const alb_field *global = region->kind == REGION_GLOBAL ? region->via : NULL;
  if (global) enter(&at, global, alb_next_field(reload, NULL, global));
  return !at.to || check_elements(reload, region->pair, at, region->count);
}

bool alb_check_ranges(alb_reload *reload) {
  for (size_t i = 0; i < reload->regions.count; i++)
    if (!check_region(reload, reload->regions.items[i])) return false;
  return true;
}
