/* The factory's objects. It keeps a record of each, so that the true type of an object can be told
   from a pointer to its base. Records are in a tree of their own: invalidating leaves them be. */
#ifndef ALBEDO_REFLECT_FACTORY_H
#define ALBEDO_REFLECT_FACTORY_H

#include "reflect/watch.h"

/* Zeroed, with no hook run, or NULL. Unless the type is over-aligned, the object is a plain block
   of the registry's allocator. */
void *alb_allocate_object(alb_registry *registry, const alb_type *type);

/* Frees an object and any record of it, with no hook run and nothing invalidated. An object that
   has no record is a plain block of the type's size. */
void alb_free_object(alb_registry *registry, const alb_type *type, void *object);

/* Drops the record, if any, of an object that is freed some other way. */
void alb_forget_object(alb_registry *registry, const void *object);

/* The first record at or after `address`, or NULL. Its `type` and `size` may be changed. */
alb_watch *alb_created_from(const alb_registry *registry, uintptr_t address);

void alb_forget_created(alb_registry *registry); /* the objects stay their owners' */

#endif
