/* Shared libraries, and what the C library offers beyond C11. */
#ifndef ALBEDO_REFLECT_OS_LIBRARY_H
#define ALBEDO_REFLECT_OS_LIBRARY_H

#include <stdint.h>
#include <string.h>

#include "albedo/reflect.h"

/* Differs between any two running threads. Each callback asks for it. */
uintptr_t alb_thread_id(void);
#if defined __linux__ && defined __x86_64__ && (__GNUC__ >= 11 || __clang_major__ >= 12)
#define alb_thread_id() ((uintptr_t)__builtin_thread_pointer()) /* which pthread_self gives too */
#endif

/* How many bytes a block of malloc's really has. */
size_t alb_malloc_room(void *block);

/* As memmem, in time linear in the sizes. */
const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length);

/* Whether `free` takes what aligned_alloc gives. Windows has no such function. */
#ifdef _WIN32
#define ALB_HAS_ALIGNED_ALLOC 0
#else
#define ALB_HAS_ALIGNED_ALLOC 1
#endif

/* A function of a library that is loaded only on use. */
typedef struct alb_import {
  const char *name;
  size_t offset;      /* of its pointer, in the caller's struct of them */
  alb_address linked; /* with ALB_LINK_LIBRARIES */
} alb_import;

/* Opens the library `file`, and fills `table`. Else gives ALB_ERROR_UNAVAILABLE, saying that
   `feature` needs it. The library stays loaded, so opening it again is quick. */
alb_status alb_open_library(const char *file, const char *feature, const alb_import *imports,
                            size_t count, void *table, alb_error *error);

/* The import of `function` to `member` of the struct `table`. The compiler compares their types. */
/* clang-format off */
#define ALB_IMPORT(table, member, function) \
  {#function, offsetof(table, member) + 0 * sizeof(((table *)0)->member == (function)), \
   ALB_LINKED(function)}
/* clang-format on */

/* As alb_open_library, for a library that a build with ALB_LINK_LIBRARIES links instead. */
#ifdef ALB_LINK_LIBRARIES
#define ALB_LINKED(function) ((alb_address)(function))

static inline alb_status alb_use_library(const char *file, const char *feature,
                                         const alb_import *imports, size_t count, void *table,
                                         alb_error *error) {
  (void)file, (void)feature, (void)error;
  for (size_t i = 0; i < count; i++)
    memcpy((char *)table + imports[i].offset, &imports[i].linked, sizeof imports[i].linked);
  return ALB_OK;
}
#else
#define ALB_LINKED(function) NULL
#define alb_use_library alb_open_library
#endif

#endif
