/* Liveness. Whoever holds on to an object's address puts a watch in the registry, and is told
   when the object ends. Watches are ordered by address, so that ending an object finds every
   pointer into it, from every Lua state. They are intrusive: none of this allocates. */
#ifndef ALBEDO_REFLECT_OBJECT_WATCH_H
#define ALBEDO_REFLECT_OBJECT_WATCH_H

#include "reflect/registry/model.h"

typedef struct alb_watch alb_watch;

/* `member` describes an object, and is not linked. */
typedef bool (*alb_member_test)(void *context, const alb_watch *member);

typedef struct alb_watcher {
  /* The watch is already out of the tree. It must not allocate, or free any watch. */
  void (*ended)(alb_watch *watch);
  /* Late watchers are told last, when every object that is ending has been marked. */
  bool late;
  /* A native reload has moved the object: `address` and `size` are new, and the watch is in the
     tree again. Only for a watcher that keeps the address elsewhere too. It must not allocate. */
  void (*moved)(alb_watch *watch);
  /* Only for a watcher that holds members of the object with no watches of their own. It offers
     each, and ends those for which `ends` gives true. It must not allocate, or change the tree.
     Each member's offset must be less than the registry's `member_reach`. */
  void (*offer_members)(alb_watch *watch, alb_member_test ends, void *context);
} alb_watcher;

struct alb_watch {
  alb_watch *left, *right;
  /* The order of the tree. Each watcher picks keys that only it uses, to find its own again. */
  uintptr_t address;
  uint64_t id;
  uintptr_t key;
  const alb_watcher *watcher;
  const alb_type *type; /* NULL for plain bytes */
  uint32_t size;
  bool has_id; /* `address` is a resolver's */
  bool linked;
  uint16_t priority; /* the tree's own */
};

#define ALB_OUTER(type, member, pointer) \
  ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* tree.c */
void alb_watch_insert(alb_watch **tree, alb_watch *watch);
void alb_watch_remove(alb_watch **tree, alb_watch *watch); /* if it is linked */
alb_watch *alb_watch_find(alb_watch *tree, uintptr_t address, uint64_t id, uintptr_t key);
alb_watch *alb_watch_from(alb_watch *tree, uintptr_t address, uint64_t id); /* the first */
alb_watch *alb_watch_after(alb_watch *tree, const alb_watch *watch);        /* linked or not */
alb_watch *alb_watch_containing(alb_watch *tree, uintptr_t address);        /* if none overlap */

/* Offers the members of each watched object that holds the byte at `address`, and may have a
   member there or after it. */
void alb_offer_members_at(const alb_registry *registry, uintptr_t address, alb_member_test ends,
                          void *context);

/* Puts a watch that is not linked on an object. */
void alb_watch_object(alb_registry *registry, alb_watch *watch, const alb_watcher *watcher,
                      const void *key, alb_value object);

/* A watch, not yet linked, on the same object as `other`. */
static inline alb_watch alb_watch_like(const alb_watch *other, const alb_watcher *watcher) {
  return (alb_watch){.address = other->address,
                     .id = other->has_id ? other->id : 0,
                     .watcher = watcher,
                     .type = other->type,
                     .size = other->size,
                     .has_id = other->has_id};
}

/* lifetime.c */

/* Goes through the watches on C++ objects whose `base` is at this address, which need not be their
   start. `after` is NULL for the first. */
alb_watch *alb_next_whole(alb_watch *tree, const alb_type *base, uintptr_t address,
                          const alb_watch *after);

/* Makes `child` end when `owner` does, beside or in place of earlier owners. False if out of
 * memory. */
bool alb_set_owner(alb_registry *registry, const alb_watch *child, const alb_watch *owner,
                   bool replaces);
void alb_clear_owners(alb_registry *registry, uintptr_t child);
void alb_end_children(alb_registry *registry, uintptr_t owner);

/* If this watch marks an owner, describes the one child that it stands for. */
const alb_watch *alb_owned_through(const alb_watch *watch);

/* Describes the owner of the object at this address, if it has one. */
const alb_watch *alb_owner_of(alb_registry *registry, uintptr_t address);

#endif
