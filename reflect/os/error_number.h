/* Reads `errno` in as few instructions as the platform allows, for the hot path. */
#ifndef ALBEDO_REFLECT_OS_ERROR_NUMBER_H
#define ALBEDO_REFLECT_OS_ERROR_NUMBER_H

#include <errno.h>
#include <stdint.h>

/* In glibc, `errno` is a function call, but lies at the same offset in every thread. */
#if defined __GLIBC__ && defined __x86_64__ && (__GNUC__ >= 11 || __clang_major__ >= 12)
static inline intptr_t alb_errno_offset(void) {
  return (intptr_t)&errno - (intptr_t)__builtin_thread_pointer();
}

static inline int alb_errno_at(intptr_t offset) {
  return *(const int *)((const char *)__builtin_thread_pointer() + offset);
}
#else
static inline intptr_t alb_errno_offset(void) { return 0; }
static inline int alb_errno_at(intptr_t offset) { return (void)offset, errno; }
#endif

#endif
