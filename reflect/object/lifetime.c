/* Ends objects: takes their watches out of the tree, follows ownership, and tells the watchers. */
#include "reflect/object/watch.h"

#include "reflect/registry/class.h"

/* `child` ends with `owner`. It lasts as long as both objects, whoever is looking at them. */
typedef struct ownership {
  alb_watch child, owner;
  struct ownership *next_spent;
  bool spent;
} ownership;

/* The watches taken out so far, chained through `left`. */
typedef struct ending {
  alb_registry *registry;
  alb_watch *first, **last;
  ownership *spent;
  bool has_ownerships, has_late;
} ending;

/* These only mark the two halves of an ownership. */
static const alb_watcher child_half = {0}, owner_half = {.late = true};

static ownership *ownership_of(alb_watch *watch) {
  if (watch->watcher == &child_half) return ALB_OUTER(ownership, child, watch);
  return watch->watcher == &owner_half ? ALB_OUTER(ownership, owner, watch) : NULL;
}

static ALB_INLINE alb_watch *take(ending *end, alb_watch *watch) {
  end->has_ownerships |= ownership_of(watch) != NULL;
  end->has_late |= watch->watcher->late;
  alb_watch_remove(&end->registry->watches, watch);
  watch->left = NULL;
  *end->last = watch;
  end->last = &watch->left;
  return alb_watch_after(end->registry->watches, watch);
}

/* Whether an object that starts where this one does holds it as a first member. */
static bool is_holder(const alb_watch *watch, const alb_type *type, size_t size) {
  if (watch->size != size) return watch->size > size;
  if (!type || alb_derives_from(watch->type, type)) return false;
  for (const alb_type *part = watch->type; part && part->count && !alb_is_scalar(part);) {
    part = part->kind == ALB_KIND_ARRAY ? part->target : part->fields[0].type;
    if (part == type) return true;
  }
  return false;
}

/* The bytes that end. An object that starts there and holds them is spared if `is_object`. */
typedef struct extent {
  uintptr_t start;
  size_t size;
  const alb_type *type;
  bool is_object;
} extent;

static ALB_INLINE bool ends_with(const extent *gone, const alb_watch *watch) {
  if (watch->address - gone->start >= gone->size) return false;
  return !gone->is_object || watch->address != gone->start ||
         (watch->type == gone->type && watch->size == gone->size) ||
         !is_holder(watch, gone->type, gone->size);
}

static bool member_ends_with(void *gone, const alb_watch *member) {
  return ends_with(gone, member);
}

/* `watch` is the first from the start of the bytes on. */
static ALB_INLINE void take_from(ending *end, extent *gone, alb_watch *watch) {
  for (alb_listener *listener = end->registry->listeners; listener; listener = listener->next)
    if (listener->awaited - gone->start < gone->size) listener->awaited = 0;
  while (watch && watch->address - gone->start < gone->size)
    watch =
        ends_with(gone, watch) ? take(end, watch) : alb_watch_after(end->registry->watches, watch);
  alb_offer_members_at(end->registry, gone->start, member_ends_with, gone);
}

static void take_bytes(ending *end, uintptr_t start, size_t size, bool is_object) {
  take_from(end, &(extent){start, size, NULL, is_object},
            alb_watch_from(end->registry->watches, start, 0));
}

/* A script may know the object as a derived type, or as a whole one where we have no size. */
static bool widen(void *bytes, const alb_watch *watch) {
  extent *gone = bytes;
  const alb_type *type = gone->type;
  if (watch->address == gone->start && watch->size > gone->size &&
      (!type || !type->size || alb_derives_from(watch->type, type)))
    gone->size = watch->size;
  return false;
}

/* The object may have been destroyed already, so a virtual base counts wherever it lies. */
static bool has_base_at(const alb_watch *whole, const alb_type *base, uintptr_t address) {
  size_t offset = 0, distance = address - whole->address;
  if (whole->has_id || distance >= whole->size || !alb_inherits(whole->type, base)) return false;
  return !alb_base_offset(whole->type, base, &offset) || offset == distance;
}

alb_watch *alb_next_whole(alb_watch *tree, const alb_type *base, uintptr_t address,
                          const alb_watch *after) {
  uintptr_t start = address > base->derived_size ? address - base->derived_size : 0;
  alb_watch *watch = after ? alb_watch_after(tree, after) : alb_watch_from(tree, start, 0);
  while (watch && watch->address <= address && !has_base_at(watch, base, address))
    watch = alb_watch_after(tree, watch);
  return watch && watch->address <= address ? watch : NULL;
}

static ALB_INLINE void take_object(ending *end, const alb_type *type, uintptr_t address) {
  const alb_watch *whole = type && type->derived_size
                               ? alb_next_whole(end->registry->watches, type, address, NULL)
                               : NULL;
  if (whole && whole->address != address) {
    type = whole->type;
    address = whole->address;
  }
  alb_watch *tree = end->registry->watches, *first = alb_watch_from(tree, address, 0);
  bool has_size = type && type->size;
  extent gone = {address, has_size ? type->size : 1, type, true};
  if (!has_size || type->is_base) {
    for (alb_watch *watch = first; watch && watch->address == address;
         watch = alb_watch_after(tree, watch))
      widen(&gone, watch);
    alb_offer_members_at(end->registry, address, widen, &gone);
  }
  take_from(end, &gone, first);
}

/* The chain grows while it is walked, so ownership of any depth needs no recursion. */
static ALB_NOINLINE void take_children(ending *end) {
  for (alb_watch *watch = end->first; watch; watch = watch->left) {
    ownership *pair = ownership_of(watch);
    if (!pair || pair->spent) continue;
    if (pair->child.linked && pair->child.type)
      take_object(end, pair->child.type, pair->child.address);
    else if (pair->child.linked)
      take_bytes(end, pair->child.address, pair->child.size ? pair->child.size : 1, true);
    alb_watch_remove(&end->registry->watches, &pair->child);
    alb_watch_remove(&end->registry->watches, &pair->owner);
    pair->spent = true;
    pair->next_spent = end->spent;
    end->spent = pair;
  }
}

static ALB_INLINE void tell(const ending *end, bool late) {
  for (alb_watch *watch = end->first; watch; watch = watch->left)
    if (watch->watcher->ended && watch->watcher->late == late) watch->watcher->ended(watch);
}

static ALB_INLINE void finish(ending *end) {
  if (end->has_ownerships) take_children(end);
  tell(end, false);
  if (end->has_late) tell(end, true);
  while (end->spent) {
    ownership *pair = end->spent;
    end->spent = pair->next_spent;
    alb_free(&end->registry->memory, pair, sizeof *pair);
  }
}

void alb_invalidate(alb_registry *registry, const alb_type *type, const void *object) {
  ending end = {.registry = registry, .last = &end.first};
  take_object(&end, type, (uintptr_t)object);
  finish(&end);
}

void alb_invalidate_range(alb_registry *registry, const void *start, size_t size) {
  ending end = {.registry = registry, .last = &end.first};
  take_bytes(&end, (uintptr_t)start, size, false);
  finish(&end);
}

void alb_invalidate_id(alb_registry *registry, const alb_resolver *resolver, uint64_t id) {
  ending end = {.registry = registry, .last = &end.first};
  alb_watch *watch = alb_watch_from(registry->watches, (uintptr_t)resolver, id);
  while (watch && watch->address == (uintptr_t)resolver && watch->id == id)
    watch = watch->has_id ? take(&end, watch) : alb_watch_after(registry->watches, watch);
  finish(&end);
}

/* Taking only the owner's halves ends the children, and spares the owner. */
void alb_end_children(alb_registry *registry, uintptr_t owner) {
  ending end = {.registry = registry, .last = &end.first};
  alb_watch *watch = alb_watch_from(registry->watches, owner, 0);
  while (watch && watch->address == owner)
    watch = watch->watcher == &owner_half ? take(&end, watch)
                                          : alb_watch_after(registry->watches, watch);
  finish(&end);
}

static ownership *find_ownership(alb_registry *registry, uintptr_t child) {
  alb_watch *watch = alb_watch_find(registry->watches, child, 0, (uintptr_t)&child_half);
  return watch ? ownership_of(watch) : NULL;
}

const alb_watch *alb_owner_of(alb_registry *registry, uintptr_t address) {
  const ownership *pair = find_ownership(registry, address);
  return pair ? &pair->owner : NULL;
}

const alb_watch *alb_owned_through(const alb_watch *watch) {
  return watch->watcher == &owner_half ? &ALB_OUTER(ownership, owner, watch)->child : NULL;
}

void alb_clear_owners(alb_registry *registry, uintptr_t child) {
  for (ownership *pair; (pair = find_ownership(registry, child));) {
    alb_watch_remove(&registry->watches, &pair->child);
    alb_watch_remove(&registry->watches, &pair->owner);
    alb_free(&registry->memory, pair, sizeof *pair);
  }
}

bool alb_set_owner(alb_registry *registry, const alb_watch *child, const alb_watch *owner,
                   bool replaces) {
  ownership *pair = alb_allocate(&registry->memory, sizeof *pair);
  if (!pair) return false;
  if (replaces) alb_clear_owners(registry, child->address);
  pair->child = alb_watch_like(child, &child_half);
  pair->child.key = (uintptr_t)&child_half;
  pair->owner = alb_watch_like(owner, &owner_half);
  alb_watch_insert(&registry->watches, &pair->child);
  alb_watch_insert(&registry->watches, &pair->owner);
  if (child->type && child->type->module) ((alb_type *)child->type)->borrowed = true;
  return true;
}
