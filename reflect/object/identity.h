/* Gives an address to what C passes by value and yet can destroy: a handle, or a resource.

   A *resource* is a struct that some function returns as `owned`, or `destroys`, by value. The
   registry keeps one copy of each handle and resource that a script holds, its *master copy*, and
   finds that again by its *key*. Scripts refer to the master copy as to any other object. So
   watches, owners and calls in progress work as they do for pointers, and across Lua states.

   A handle's key is all its fields. A resource's key is its pointers, or else its integers. */
#ifndef ALBEDO_REFLECT_OBJECT_IDENTITY_H
#define ALBEDO_REFLECT_OBJECT_IDENTITY_H

#include "reflect/object/watch.h"

typedef struct alb_master_block {
  char *start;
  size_t size;
} alb_master_block;

typedef struct alb_master {
  alb_watch watch; /* on `bytes`; it is linked until the object ends */
  struct alb_master *next, *next_in_bucket;
  const alb_type *type;
  char *bytes; /* after this struct, or in `block` once a native reload has changed their layout */
  alb_master_block block;
  size_t allocated;
  uint64_t hash;
  unsigned holds;    /* it is not freed while this is above 0 */
  bool is_listed;    /* its key finds it */
  bool has_zero_key; /* as it was last listed */
  /* A script has written this handle into an object, and no function can say if it is valid. The
     master copy then stays listed after its end, so that the stale id is known as such. */
  bool is_stored;
  bool is_owned; /* a Lua state frees it */
  bool is_lent;  /* something else frees this resource, so scripts cannot destroy it */
} alb_master;

static inline bool alb_has_identity(const alb_type *type) {
  return type->is_handle || type->is_resource;
}

static inline bool alb_has_ended(const alb_master *master) { return !master->watch.linked; }

bool alb_same_key(const alb_type *type, const void *a, const void *b);
uint64_t alb_hash_of_key(const alb_type *type, const void *bytes);
bool alb_key_is_zero(const alb_type *type, const void *bytes);

/* A zeroed master copy that is not listed yet, or NULL if memory runs out. This also frees the
   master copies that nothing watches or holds. */
alb_master *alb_new_master(alb_registry *registry, const alb_type *type);

/* Lists it under the key that its bytes have now. That cannot fail. A resource whose key is zero
   holds nothing, and is not listed. Returns whether the key has changed. */
bool alb_list_master(alb_registry *registry, alb_master *master);
void alb_unlist_master(alb_registry *registry, alb_master *master);

/* The master copy with the key of these bytes, or NULL. One that has ended `is_stored`. */
alb_master *alb_find_master(const alb_registry *registry, const alb_type *type, const void *bytes);

/* The live master copy whose own bytes are at this address, or NULL. */
alb_master *alb_master_at(const alb_registry *registry, const void *address);

/* The live master copy that these bytes are, or are a copy of; or NULL. */
alb_master *alb_master_of(const alb_registry *registry, const alb_type *type, const void *bytes);

/* The address of the object that an argument points to, or is a copy of; or NULL. */
void *alb_object_passed(const alb_registry *registry, const alb_type *type, const void *argument);

/* Asks the function that `handle` names. True if there is none. */
bool alb_handle_is_valid(const alb_type *type, const void *id);

/* The live master copy of a handle that C has just given, made if need be; NULL if memory runs out.
 */
alb_master *alb_issue_id(alb_registry *registry, const alb_type *type, const void *bytes);

/* Whether a script holds it, or it marks a stale id. */
bool alb_is_master_needed(const alb_registry *registry, const alb_master *master);

/* For a native reload. The first gives a master copy its new bytes, and returns its former block.
   The second follows changed keys. */
alb_master_block alb_move_master(alb_registry *registry, alb_master *master, alb_master_block to);
void alb_relist_masters(alb_registry *registry);

void alb_free_masters(alb_registry *registry);

#endif
