/* What the library asks of the compiler beyond C11, and its assertions. */
#ifndef ALBEDO_REFLECT_BASE_COMPILER_H
#define ALBEDO_REFLECT_BASE_COMPILER_H

#include <stdint.h>

/* States a rule that only a fault in Albedo can break. It never checks a user's input. The
   sanitized test build and the linter check it. Other builds compile the condition, and drop it. */
#if defined(ALB_ASSERTIONS) || defined(__clang_analyzer__)
#include <assert.h>
#define ALB_ASSERTING 1
#define ALB_ASSERT(condition) assert(condition)
#else
#define ALB_ASSERTING 0
#define ALB_ASSERT(condition) ((void)(0 && (condition)))
#endif

#if defined(__GNUC__)
/* Where the calling function is on the machine's stack, even if a sanitizer moves its locals. */
#define ALB_STACK_POSITION() ((uintptr_t)__builtin_frame_address(0))
#define ALB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ALB_UNREACHABLE() __builtin_unreachable()
#define ALB_PREFETCH(address) __builtin_prefetch(address)
#define ALB_NOINLINE __attribute__((noinline))
#define ALB_INLINE inline __attribute__((always_inline))
#define ALB_NO_ADDRESS_CHECKS __attribute__((no_sanitize_address))
#if defined(__MINGW32__) && !defined(__clang__) /* there `printf` means Microsoft's, of C89 */
#define ALB_PRINTF(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define ALB_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#endif
#else
#define ALB_STACK_POSITION() ((uintptr_t) & (volatile char){0})
#define ALB_LIKELY(condition) (condition)
#define ALB_UNREACHABLE() ((void)0)
#define ALB_PREFETCH(address) ((void)(address))
#define ALB_NOINLINE
#define ALB_INLINE inline
#define ALB_NO_ADDRESS_CHECKS
#define ALB_PRINTF(format_index)
#endif

#endif
