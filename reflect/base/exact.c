#include "reflect/base/exact.h"

#include <math.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

alb_number alb_truncate(alb_number number) {
  if (number.kind != ALB_NUMBER_REAL || !(number.real >= -0x1p63 && number.real < 0x1p64))
    return number;
  return number.real < 0 ? alb_signed((int64_t)number.real) : alb_unsigned((uint64_t)number.real);
}

static bool is_nan(alb_number number) {
  return number.kind == ALB_NUMBER_REAL && isnan(number.real);
}

static int compare_with_integer(alb_number real, alb_number integer) {
  alb_number whole = alb_truncate(real);
  if (whole.kind == ALB_NUMBER_REAL) return ORDER(real.real, 0);
  int order = alb_compare_numbers(whole, integer);
  /* What came from a real converts back exactly, so only the fraction is left to compare. */
  return order ? order : ORDER(real.real, alb_round_to_real(whole, sizeof real.real));
}

int alb_compare_numbers(alb_number a, alb_number b) {
  if (a.kind != ALB_NUMBER_REAL && b.kind != ALB_NUMBER_REAL)
    return a.kind == b.kind ? ORDER(a.bits, b.bits) : a.kind == ALB_NUMBER_UINT ? 1 : -1;
  if (is_nan(a) || is_nan(b)) return ALB_UNORDERED;
  if (a.kind == b.kind) return ORDER(a.real, b.real);
  return a.kind == ALB_NUMBER_REAL ? compare_with_integer(a, b) : -compare_with_integer(b, a);
}

int alb_compare_arguments(const alb_attribute_desc *a, const alb_attribute_desc *b, int index) {
  return alb_compare_numbers(alb_argument(a, index), alb_argument(b, index));
}

alb_number alb_prefer_integer(alb_number number) {
  if (number.kind != ALB_NUMBER_REAL) return number;
  alb_number whole = alb_truncate(number);
  return alb_compare_numbers(whole, number) == 0 ? whole : number;
}

long double alb_round_to_real(alb_number number, size_t size) {
  if (number.kind == ALB_NUMBER_REAL) return ALB_ROUND(number.real, size);
  return number.kind == ALB_NUMBER_INT ? ALB_ROUND(number.bits, size)
                                       : ALB_ROUND((uint64_t)number.bits, size);
}
