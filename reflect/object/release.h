/* Frees graphs of owned objects, of any length, with no recursion along pointers. None of this can
   fail. Hooks are run, and all that is freed is invalidated. A struct that has a `finalize` hook is
   trusted to free its own `owned` fields, unless it holds part of an image; see mapped.h. */
#ifndef ALBEDO_REFLECT_OBJECT_RELEASE_H
#define ALBEDO_REFLECT_OBJECT_RELEASE_H

#include "reflect/object/field.h"

/* Ends `count` values side by side. Their own bytes are neither freed nor invalidated. */
void alb_release_values(alb_registry *registry, const alb_type *type, void *first, size_t count);

/* The same for elements that, if they are pointers, the field `owned` owns. It may be NULL. */
void alb_release_elements(alb_registry *registry, const alb_type *type, const alb_field *owned,
                          void *first, size_t count);

/* Invalidates all that the object owns, just before C++ destroys it. */
void alb_announce_end(alb_registry *registry, const alb_type *type, void *object);

/* Ends one field of the struct at `owner`, as its annotations say. */
void alb_release_field(alb_registry *registry, const alb_field *field, void *owner);

/* Ends and frees what an `owned` pointer to `type` points to. `field` may be NULL. */
void alb_release_object(alb_registry *registry, const alb_field *field, const alb_type *type,
                        void *object);

/* Frees the block of a `len` pointer, with any function that `owned`, which may be NULL, names. */
void alb_free_elements(alb_registry *registry, const alb_field *owned, void *first, size_t size);

/* Hears of each block in a graph, as far as it is in use, and of each pointer that owns nothing.
   Any function may be NULL. */
typedef struct alb_surveyor {
  void (*block)(void *context, char *start, size_t size);
  void (*pointer)(void *context, const alb_field *field, char *at);
  void *context;
  bool (*enters)(void *context, const alb_type *type, char *object); /* an `owned` pointer's */
} alb_surveyor;

/* Walks all that the object owns, and changes nothing. */
void alb_survey(alb_registry *registry, const alb_cursor *value, const alb_surveyor *surveyor);

#endif
