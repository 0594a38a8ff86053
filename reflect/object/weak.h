/* Weak pointers: those that Albedo has stored in an object for someone who is no script. Each
   becomes NULL when what it points to ends. They last as long as the registry. */
#ifndef ALBEDO_REFLECT_OBJECT_WEAK_H
#define ALBEDO_REFLECT_OBJECT_WEAK_H

#include "reflect/object/watch.h"

/* Whether the registry knows that there is an object at `slot`: in a root, in an object of the
   factory's, or in a script's value. Any other may be freed with no word to Albedo. */
bool alb_can_be_weak(const alb_registry *registry, const void *slot);

/* For a pointer that is about to be stored. False if out of memory. */
bool alb_make_weak(alb_registry *registry, void *slot, const alb_type *type, const void *object);

/* Frees the records of those that have been overwritten, or have ended. */
void alb_sweep_weak(alb_registry *registry);

void alb_forget_weak(alb_registry *registry);

#endif
