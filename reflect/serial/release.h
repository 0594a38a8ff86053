/* Frees graphs of owned objects, of any length, with no recursion along pointers. None of this can
   fail. Hooks are run, and all that is freed is invalidated. A struct that has a `finalize` hook is
   trusted to free its own `owned` fields. */
#ifndef ALBEDO_REFLECT_SERIAL_RELEASE_H
#define ALBEDO_REFLECT_SERIAL_RELEASE_H

#include "reflect/model.h"

/* Ends `count` values side by side. Their own bytes are neither freed nor invalidated. */
void alb_release_values(alb_registry *registry, const alb_type *type, void *first, size_t count);

/* The same for elements that, if they are pointers, the field `owned` owns. It may be NULL. */
void alb_release_elements(alb_registry *registry, const alb_type *type, const alb_field *owned,
                          void *first, size_t count);

/* The same for one field of the struct at `owner`, as its annotations say. */
void alb_release_field(alb_registry *registry, const alb_field *field, void *owner);

/* Ends and frees what an `owned` pointer to `type` points to. `field` may be NULL. */
void alb_release_object(alb_registry *registry, const alb_field *field, const alb_type *type,
                        void *object);

#endif
