/* A number that keeps its exact value. Integers never pass through a floating type, because
   `long double` has only 53 bits on some platforms. */
#ifndef ALBEDO_REFLECT_BASE_EXACT_H
#define ALBEDO_REFLECT_BASE_EXACT_H

#include "albedo/descriptor.h"

/* Each integer has one form: only those above INT64_MAX are ALB_NUMBER_UINT. */
typedef struct alb_number {
  alb_number_kind kind;
  union {
    int64_t bits;
    long double real;
  };
} alb_number;

static inline alb_number alb_integer(int64_t bits, bool is_signed) {
  alb_number number; /* an initializer would clear all of the union, on hot paths */
  number.kind = is_signed || bits >= 0 ? ALB_NUMBER_INT : ALB_NUMBER_UINT;
  number.bits = bits;
  return number;
}

static inline alb_number alb_signed(int64_t value) { return alb_integer(value, true); }
static inline alb_number alb_unsigned(uint64_t value) { return alb_integer((int64_t)value, false); }

static inline alb_number alb_real(long double value) {
  alb_number number;
  number.kind = ALB_NUMBER_REAL;
  number.real = value;
  return number;
}

static inline bool alb_is_negative(alb_number integer) {
  return integer.kind == ALB_NUMBER_INT && integer.bits < 0;
}

/* The first or second numeric argument of a loaded annotation. */
static inline alb_number alb_argument(const alb_attribute_desc *attribute, int index) {
  if (attribute->kinds[index] == ALB_NUMBER_REAL) return alb_real(attribute->numbers[index]);
  return alb_integer(attribute->integers[index], attribute->kinds[index] == ALB_NUMBER_INT);
}

/* Both give -1, 0 or 1, or ALB_UNORDERED if either number is NaN. */
enum { ALB_UNORDERED = 2 };
int alb_compare_numbers(alb_number a, alb_number b);
int alb_compare_arguments(const alb_attribute_desc *a, const alb_attribute_desc *b, int index);

/* Drops a real's fraction. The result stays a real if it is NaN or does not fit in 64 bits. */
alb_number alb_truncate(alb_number number);

/* Turns a whole real that fits in 64 bits into an integer, and leaves any other number alone. */
alb_number alb_prefer_integer(alb_number number);

/* Both round to the nearest float of `size` bytes, in one step. */
#define ALB_ROUND(value, size)                  \
  ((size) == sizeof(float)    ? (float)(value)  \
   : (size) == sizeof(double) ? (double)(value) \
                              : (long double)(value))
long double alb_round_to_real(alb_number number, size_t size);

#endif
