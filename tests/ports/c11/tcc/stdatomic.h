/* Debian's tcc lacks this optional part of C11. This has what Albedo uses, for x86, where plain
   loads acquire and plain stores release. */
#include <stdbool.h>
#include <stdint.h>

#define _Atomic(type) type volatile
typedef volatile bool atomic_bool;
typedef volatile unsigned atomic_uint;
typedef volatile intptr_t atomic_intptr_t;
typedef volatile uintptr_t atomic_uintptr_t;

static inline bool replace_if(atomic_uint *at, unsigned old, unsigned next) {
  unsigned found;
  __asm__ volatile("lock; cmpxchgl %2, %1"
                   : "=a"(found), "+m"(*at)
                   : "r"(next), "0"(old)
                   : "memory");
  return found == old;
}

static inline unsigned change_bits(atomic_uint *at, unsigned kept, unsigned added) {
  unsigned old = *at;
  while (!replace_if(at, old, (old & kept) | added)) old = *at;
  return old;
}

#define atomic_fetch_and(at, bits) change_bits(at, bits, 0)
#define atomic_fetch_or(at, bits) change_bits(at, ~0U, bits)
static inline unsigned atomic_exchange(atomic_uint *at, unsigned next) {
  return change_bits(at, 0, next);
}

#define atomic_load(at) (*(at))
#define atomic_load_explicit(at, order) (*(at))
#define atomic_store_explicit(at, value, order) (void)(*(at) = (value))
#define atomic_store(at, value) (*(at) = (value), (void)change_bits(&(atomic_uint){0}, 0, 0))
#define atomic_signal_fence(order) (void)0

/* These two are used only on values of a pointer's size. */
static inline uintptr_t add_to_word(volatile void *at, uintptr_t more) {
  __asm__ volatile("lock; xaddq %0, %1" : "+r"(more), "+m"(*(atomic_uintptr_t *)at) : : "memory");
  return more;
}

static inline bool replace_word_if(volatile void *at, void *expected, uintptr_t next) {
  uintptr_t old = *(uintptr_t *)expected, found;
  __asm__ volatile("lock; cmpxchgq %2, %1"
                   : "=a"(found), "+m"(*(atomic_uintptr_t *)at)
                   : "r"(next), "0"(old)
                   : "memory");
  *(uintptr_t *)expected = found;
  return found == old;
}

#define atomic_fetch_sub(at, less) add_to_word(at, 0 - (uintptr_t)(less))
#define atomic_compare_exchange_strong(at, old, next) replace_word_if(at, old, (uintptr_t)(next))
