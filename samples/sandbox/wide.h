/* Private. Signed integers of 128 bits, which compilers for 32-bit processors lack. */
#ifndef SANDBOX_WIDE_H
#define SANDBOX_WIDE_H

#include <math.h>
#include <stdint.h>

/* In two's complement. */
typedef struct Wide {
  uint64_t low, high;
} Wide;

static inline Wide wide_of(int64_t n) { return (Wide){(uint64_t)n, n < 0 ? UINT64_MAX : 0}; }

static inline int wide_sign(Wide a) { return a.high >> 63 ? -1 : a.high || a.low; }

static inline Wide wide_add(Wide a, Wide b) {
  uint64_t low = a.low + b.low;
  return (Wide){low, a.high + b.high + (low < a.low)};
}

static inline Wide wide_times(Wide a, int64_t factor) {
  Wide b = wide_of(factor);
  uint64_t a0 = (uint32_t)a.low, a1 = a.low >> 32, b0 = (uint32_t)b.low, b1 = b.low >> 32;
  uint64_t inner = a1 * b0 + (a0 * b0 >> 32), outer = a0 * b1 + (uint32_t)inner;
  uint64_t carry = a1 * b1 + (inner >> 32) + (outer >> 32);
  return (Wide){a.low * b.low, carry + a.high * b.low + a.low * b.high};
}

/* Rounds once: the last bit that is kept records whether any was dropped. */
static inline double wide_to_double(Wide a) {
  int sign = wide_sign(a), shift;
  Wide size = wide_times(a, sign);
  (void)frexp((double)size.high, &shift);
  if (!shift) return sign * (double)size.low;
  uint64_t top = size.high << (64 - shift) | size.low >> shift | (size.low << (64 - shift) != 0);
  return sign * ldexp((double)top, shift);
}

#endif
