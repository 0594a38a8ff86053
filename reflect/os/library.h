/* All that the library needs from the operating system and the compiler. */
#ifndef ALBEDO_REFLECT_OS_LIBRARY_H
#define ALBEDO_REFLECT_OS_LIBRARY_H

#include <stdint.h>

#include "albedo/reflect.h"

/* Differs between any two running threads. */
uintptr_t alb_thread_id(void);

/* How many bytes a block of malloc's really has. */
size_t alb_malloc_room(void *block);

/* A function of a library that is loaded only on use. */
typedef struct alb_import {
  const char *name;
  size_t offset; /* of its pointer, in the caller's struct of them */
} alb_import;

/* Opens the library `file`, and fills `table`. Else gives ALB_ERROR_UNAVAILABLE, saying that
   `feature` needs it. The library stays loaded, so opening it again is quick. */
alb_status alb_open_library(const char *file, const char *feature, const alb_import *imports,
                            size_t count, void *table, alb_error *error);

#if defined(__GNUC__)
/* Where the calling function is on the machine's stack, even if a sanitizer moves its locals. */
#define ALB_STACK_POSITION() ((uintptr_t)__builtin_frame_address(0))
#define ALB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ALB_PREFETCH(address) __builtin_prefetch(address)
#define ALB_NOINLINE __attribute__((noinline))
#define ALB_INLINE inline __attribute__((always_inline))
#define ALB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define ALB_STACK_POSITION() ((uintptr_t)0)
#define ALB_LIKELY(condition) (condition)
#define ALB_PREFETCH(address) ((void)(address))
#define ALB_NOINLINE
#define ALB_INLINE inline
#define ALB_PRINTF(format_index)
#endif

#endif
