/* Runs the next version's `init` and `migrate` hooks, once the next objects are whole. */
#include "reflect/object/match.h"
#include "reflect/reload/transaction.h"

static char *copy_for_hook(alb_reload *reload, alb_pair *pair, const alb_held *old, bool follows);

/* In the copy that a hook reads, a pointer leads to the next object if that has the pointer's type.
   Otherwise it leads to a further copy, whose own pointers are not followed. */
static bool copy_pointer_for_hook(alb_reload *reload, alb_slot *slot, bool follows) {
  char *value = NULL;
  const alb_type *target = slot->target;
  alb_pair *pair = NULL;
  if (target && target->size && slot->next_target->size)
    pair = alb_pair_of(reload, target, slot->next_target);
  slot->optional = true;
  bool is_stale = pair && !pair->same && !alb_region_at(reload, (uintptr_t)slot->value);
  if (is_stale || !alb_resolve_slot(reload, slot, &value))
    value = pair && follows ? copy_for_hook(reload, pair,
                                            &(alb_held){slot->value, target, slot->count, 0}, false)
                            : NULL;
  alb_store_pointer(slot->region->to + slot->to, value);
  return !alb_failed(reload);
}

/* Converts old values, by field name, into scratch memory for a hook to read. */
static char *copy_for_hook(alb_reload *reload, alb_pair *pair, const alb_held *old, bool follows) {
  const alb_type *type = pair->next;
  if (type->traits & ALB_TRAIT_FLEXIBLE) {
    alb_refuse(reload, "a migrate hook cannot read into %s: it has a flexible array", type->name);
    return NULL;
  }
  char *room = alb_edit_allocate(&reload->edit, old->count * type->size, type->align);
  if (!room) return NULL;
  alb_region region = {.span.address = (uintptr_t)old->address,
                       .kind = REGION_SCRATCH,
                       .type = old->type,
                       .pair = pair,
                       .count = old->count,
                       .to = room};
  size_t first = reload->slots.count;
  bool copied = alb_convert_region(reload, &region) && alb_scan_region(reload, &region);
  for (size_t i = first, end = reload->slots.count; copied && i < end; i++)
    copied = copy_pointer_for_hook(reload, reload->slots.items[i], follows);
  reload->slots.count = first;
  return copied ? region.to : NULL;
}

/* A base's hook runs before that of the struct that derives from it. */
static bool run_migrate(alb_reload *reload, const alb_pair *pair, char *from, char *to) {
  if (pair->base && !run_migrate(reload, pair->base, from, to)) return false;
  if (!pair->migrates) return true;
  const alb_function *hook = pair->next->migrate;
  const alb_type *type = alb_hook_struct(hook);
  alb_pair *view = type ? alb_pair_of(reload, pair->old, type) : NULL;
  char *old = view ? copy_for_hook(reload, view, &(alb_held){from, pair->old, 1, 0}, true) : NULL;
  return !alb_failed(reload) &&
         !alb_run_hook(hook, to, old, alb_type_version(pair->old), reload->error);
}

/* Migrates `count` values that lie side by side. Members go before what holds them. */
static bool migrate(alb_reload *reload, alb_pair_cursor at, size_t count) {
  const alb_pair *pair = at.pair;
  for (; pair->has_hooks && count--; alb_next_element(&at)) {
    alb_pair_cursor first = at;
    size_t elements = pair->element ? alb_enter_array(&first) : 0;
    if (elements && !migrate(reload, first, elements)) return false;
    for (const alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++)
      if (move->next && move->pair->has_hooks && alb_member_state(&at, move->old) == MEMBER_USED &&
          !migrate(reload, alb_enter_field(&at, move), 1))
        return false;
    if (!run_migrate(reload, pair, at.from, (char *)at.to)) return false;
  }
  return true;
}

static bool is_counter(const alb_region *region) {
  return region->kind == REGION_GLOBAL && alb_is_scalar(region->pair->next);
}

/* A global's added fields already have its initializer's values. Numeric globals are carried over
   again afterwards, because `init` on a scratch object may have advanced a counter of ids. */
static bool give_defaults(alb_reload *reload) {
  for (size_t i = 0; i < reload->regions.count; i++) {
    alb_region *region = reload->regions.items[i];
    bool is_global = region->kind == REGION_GLOBAL || region->kind == REGION_CONSTANT;
    if (region->to && !is_global && !alb_give_defaults(reload, region)) return false;
  }
  for (size_t i = 0; i < reload->regions.count; i++)
    if (is_counter(reload->regions.items[i]) &&
        !alb_convert_region(reload, reload->regions.items[i]))
      return false;
  return true;
}

/* Regions are migrated in reverse order, so that an owned object comes before its owner. */
bool alb_run_hooks(alb_reload *reload) {
  if (!give_defaults(reload)) return false;
  for (size_t i = reload->regions.count; i--;) {
    const alb_region *region = reload->regions.items[i];
    if (region->to && region->kind != REGION_CONSTANT &&
        !migrate(reload, alb_region_cursor(region, region->to), region->count))
      return false;
  }
  return true;
}
