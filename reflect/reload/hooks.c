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
  return !reload->failed;
}

/* Converts old values, by field name, into scratch memory for a hook to read. */
static char *copy_for_hook(alb_reload *reload, alb_pair *pair, const alb_held *old, bool follows) {
  const alb_type *type = pair->next;
  if (type->traits & ALB_TRAIT_FLEXIBLE) {
    alb_refuse(reload, "a migrate hook cannot read into %s: it has a flexible array", type->name);
    return NULL;
  }
  char *room = alb_reload_allocate(reload, 1, old->count * type->size + type->align);
  if (!room) return NULL;
  alb_region region = {.span.address = (uintptr_t)old->address,
                       .kind = REGION_SCRATCH,
                       .type = old->type,
                       .pair = pair,
                       .count = old->count,
                       .to = alb_align_up(room, type->align)};
  size_t first = reload->slots.count;
  bool copied = alb_convert_region(reload, &region) && alb_scan_region(reload, &region);
  for (size_t i = first, end = reload->slots.count; copied && i < end; i++)
    copied = copy_pointer_for_hook(reload, reload->slots.items[i], follows);
  reload->slots.count = first;
  return copied ? region.to : NULL;
}

static bool run_migrate(alb_reload *reload, const alb_pair *pair, char *from, char *to) {
  const alb_function *hook = pair->next->migrate;
  const alb_type *type = alb_hook_struct(hook);
  alb_pair *view = type ? alb_pair_of(reload, pair->old, type) : NULL;
  char *old = view ? copy_for_hook(reload, view, &(alb_held){from, pair->old, 1, 0}, true) : NULL;
  if (reload->failed) return false;
  reload->failed =
      alb_run_hook(hook, to, old, alb_type_version(pair->old), reload->error) != ALB_OK;
  return !reload->failed;
}

static bool migrate(alb_reload *reload, const alb_pair *pair, char *from, char *to,
                    alb_tagging tagging);

static bool migrate_elements(alb_reload *reload, const alb_pair *element, char *from, char *to,
                             size_t count) {
  for (size_t i = 0; element->has_hooks && i < count; i++)
    if (!migrate(reload, element, from + i * element->old->size, to + i * element->next->size,
                 (alb_tagging){0}))
      return false;
  return true;
}

static bool migrate_field(alb_reload *reload, const alb_pair *pair, const alb_move *move,
                          char *from, char *to) {
  const alb_pair *part = move->pair;
  size_t count = 0, room = part->next->count;
  char *start = from + move->old->offset;
  to += move->next->offset;
  if (!part->element || !alb_member_count(pair, move, from, &count))
    return migrate(reload, part, start, to, alb_tagging_of(move->old, from));
  if (part->old->count && count > part->old->count) count = part->old->count;
  return migrate_elements(reload, part->element, start, to, room && count > room ? room : count);
}

static bool migrate_bases(alb_reload *reload, const alb_pair *pair, char *from, char *to) {
  return !pair || (migrate_bases(reload, pair->base, from, to) &&
                   (!pair->migrates || run_migrate(reload, pair, from, to)));
}

/* Members and bases go before what holds them. */
static bool migrate(alb_reload *reload, const alb_pair *pair, char *from, char *to,
                    alb_tagging tagging) {
  size_t old = pair->old->count, next = pair->next->count;
  if (pair->element)
    return migrate_elements(reload, pair->element, from, to, old < next ? old : next);
  for (const alb_move *move = pair->moves; move < pair->moves + pair->move_count; move++)
    if (move->next && move->pair->has_hooks &&
        alb_member_state(move->old, from, tagging) == MEMBER_USED &&
        !migrate_field(reload, pair, move, from, to))
      return false;
  return migrate_bases(reload, pair, from, to);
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
        !migrate_elements(reload, region->pair, alb_region_start(region), region->to,
                          region->count))
      return false;
  }
  return true;
}
