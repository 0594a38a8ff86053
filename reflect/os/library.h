/* Shared libraries, and what the C library offers beyond C11. */
#ifndef ALBEDO_REFLECT_OS_LIBRARY_H
#define ALBEDO_REFLECT_OS_LIBRARY_H

#include <stdint.h>

#include "albedo/reflect.h"

/* Differs between any two running threads. */
uintptr_t alb_thread_id(void);

/* How many bytes a block of malloc's really has. */
size_t alb_malloc_room(void *block);

/* As memmem, in time linear in the sizes. */
const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length);

/* A function of a library that is loaded only on use. */
typedef struct alb_import {
  const char *name;
  size_t offset; /* of its pointer, in the caller's struct of them */
} alb_import;

/* Opens the library `file`, and fills `table`. Else gives ALB_ERROR_UNAVAILABLE, saying that
   `feature` needs it. The library stays loaded, so opening it again is quick. */
alb_status alb_open_library(const char *file, const char *feature, const alb_import *imports,
                            size_t count, void *table, alb_error *error);

#endif
