/* All that the library needs from the operating system and the compiler. */
#ifndef ALBEDO_REFLECT_PLATFORM_H
#define ALBEDO_REFLECT_PLATFORM_H

#include <stdint.h>

/* Differs between any two running threads. */
uintptr_t alb_thread_id(void);

#if defined(__GNUC__)
/* Where the calling function is on the machine's stack, even if a sanitizer moves its locals. */
#define ALB_STACK_POSITION() ((uintptr_t)__builtin_frame_address(0))
#define ALB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ALB_NOINLINE __attribute__((noinline))
#define ALB_INLINE inline __attribute__((always_inline))
#define ALB_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define ALB_STACK_POSITION() ((uintptr_t)0)
#define ALB_LIKELY(condition) (condition)
#define ALB_NOINLINE
#define ALB_INLINE inline
#define ALB_PRINTF(format_index)
#endif

#endif
