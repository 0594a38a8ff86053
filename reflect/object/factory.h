/* The factory's objects. It keeps a record of each, so that the true type of an object can be told
   from a pointer to its base. Records are in trees of their own: invalidating leaves them be.

   Those in `registry->created` are of objects that are alive. Those in `registry->loaded` may have
   outlived their objects, so they only say what an address is, if something is known to be there.
 */
#ifndef ALBEDO_REFLECT_OBJECT_FACTORY_H
#define ALBEDO_REFLECT_OBJECT_FACTORY_H

#include "reflect/object/watch.h"

typedef enum alb_origin {
  ALB_ORIGIN_CREATED, /* only alb_destroy and alb_release end it */
  ALB_ORIGIN_ROOT,    /* of a load: a `destroys` function may end it too */
  ALB_ORIGIN_OWNED    /* loaded or inserted for an `owned` pointer, whose owner may just free it */
} alb_origin;

/* Only the default allocator heeds an unusual `align`, and on Windows not even that. */
bool alb_can_align(const alb_registry *registry, size_t align);

/* A block that is not zeroed, or NULL. */
void *alb_allocate_plain(alb_registry *registry, size_t size, size_t align);

/* The same, but it refuses a block that the host's allocator has not aligned. */
void *alb_allocate_block(alb_registry *registry, size_t size, size_t align, alb_error *error);

/* Zeroed, with no hook run, or NULL. Where the allocator can align the type, the object is a plain
   block. `size` takes in any flexible array. */
void *alb_allocate_recorded(alb_registry *registry, const alb_type *type, size_t size,
                            alb_origin origin);

/* Records an object that lies in an image, or that C++'s `new` made. Gives false for no memory. */
bool alb_record_existing(alb_registry *registry, alb_value object, size_t size, alb_origin origin);

/* Drops the records of objects and side blocks in these bytes, which hold nothing any more. */
void alb_forget_within(alb_registry *registry, const void *block, size_t size);

/* Each constructs an object, or gives NULL. alb_make_new uses C++'s `new`, as a smart pointer
   needs. alb_make_owned is for an `owned` pointer, and picks between the other two. */
void *alb_make_recorded(alb_registry *registry, const alb_type *type, alb_origin origin,
                        alb_error *error);
void *alb_make_new(alb_registry *registry, const alb_type *type, alb_error *error);
void *alb_make_owned(alb_registry *registry, const alb_type *type, alb_error *error);

/* Frees an object and any record of it, with no hook run and nothing invalidated. An object that
   has no record is a plain block of the type's size. */
void alb_free_object(alb_registry *registry, const alb_type *type, void *object);

alb_origin alb_origin_of(const alb_registry *registry, const void *object);

/* The recorded type of what an `owned` pointer to `declared` points to, if it can be right; else
   NULL. */
const alb_type *alb_owned_type(const alb_registry *registry, const alb_type *declared,
                               const void *object);

/* Drops the record, if any, of an object that its owner's code has freed. That code may have made
   another at the same address, so `mark` is `registry->records_made` from before it ran. */
void alb_forget_object(alb_registry *registry, const void *object, uint64_t mark);

static inline bool alb_has_records(const alb_registry *registry) {
  return registry->created || registry->loaded;
}

/* As alb_forget_object, after a `destroys` function for `type`, if loading made the object. */
void alb_forget_destroyed(alb_registry *registry, const alb_type *type, const void *object,
                          uint64_t mark);

/* The first record in `registry->created` at or after `address`, or NULL. */
alb_watch *alb_created_from(const alb_registry *registry, uintptr_t address);

/* The objects stay their owners'. */
void alb_forget_loaded(alb_registry *registry, const alb_module *module); /* NULL for all */
void alb_forget_created(alb_registry *registry);

#endif
