/* The items of a registry's `roots`. */
#ifndef ALBEDO_REFLECT_OBJECT_ROOTS_H
#define ALBEDO_REFLECT_OBJECT_ROOTS_H

#include "reflect/object/watch.h"

typedef struct alb_root {
  alb_watch watch; /* not linked once the object has ended */
  char name[];
} alb_root;

void alb_forget_roots(alb_registry *registry);

#endif
