/* The function that `owned(function)` names on a field. */
#ifndef ALBEDO_REFLECT_OBJECT_RELEASER_H
#define ALBEDO_REFLECT_OBJECT_RELEASER_H

#include "reflect/registry/model.h"

typedef struct alb_releaser {
  void (*direct)(void *);
  const alb_function *reflected; /* if there is no `direct` */
} alb_releaser;

/* False if `owned` is NULL, or names none. */
bool alb_find_releaser(alb_registry *registry, const alb_field *owned, alb_releaser *found);
void alb_call_releaser(alb_releaser function, void *pointer);

/* Frees the block of a `len` pointer, with any function that `owned`, which may be NULL, names. */
void alb_free_elements(alb_registry *registry, const alb_field *owned, void *first, size_t size);

#endif
