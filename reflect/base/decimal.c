/* Numbers as text. The C library does the rounding, but never sees or gives us a decimal point,
   which is all that a locale changes: 12.5 goes to it as 125e-1. */
#include "reflect/base/decimal.h"

#include "reflect/base/ascii.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More digits than can decide how a double rounds. */
enum { MAX_DIGITS = 800, MAX_EXPONENT = 1000000 };

static long double round_to(size_t size, const char *text) {
  if (size == sizeof(float)) return strtof(text, NULL);
  return size == sizeof(double) ? strtod(text, NULL) : strtold(text, NULL);
}

static size_t show_digits(uint64_t value, char *buffer) {
  size_t length = 1;
  for (uint64_t rest = value; rest > 9; rest /= 10) length++;
  for (size_t i = length; i--; value /= 10) buffer[i] = (char)('0' + value % 10);
  buffer[length] = '\0';
  return length;
}

static size_t show_exponent(long exponent, char *buffer) {
  size_t length = 0;
  buffer[length++] = 'e';
  if (exponent < 0) buffer[length++] = '-';
  return length + show_digits((uint64_t)labs(exponent), buffer + length);
}

static size_t show_signed(bool is_negative, uint64_t magnitude, char *buffer) {
  buffer[0] = '-';
  return is_negative + show_digits(magnitude, buffer + is_negative);
}

/* Leaves `count` digits in `digits`, and gives the power of ten of the first. */
static int take_digits(long double value, size_t size, int count, char *digits) {
  char text[2 * ALB_DECIMAL_SIZE];
  if (size > sizeof(double))
    (void)snprintf(text, sizeof text, "%.*Le", count - 1, value);
  else
    (void)snprintf(text, sizeof text, "%.*e", count - 1, (double)value);
  const char *exponent = strrchr(text, 'e');
  digits[0] = text[0];
  memcpy(digits + 1, exponent - (count - 1), (size_t)count - 1);
  return (int)strtol(exponent + 1, NULL, 10);
}

static size_t place_point(const char *digits, int count, int power, char *buffer) {
  char *at = buffer;
  bool plain = power >= -5 && power < count - 1;
  int before = plain ? power + 1 : 1;
  if (before <= 0) *at++ = '0';
  for (int i = before < 0 ? before : 0; i < count; i++) {
    if (i == before) *at++ = '.';
    *at++ = (char)(i < 0 ? '0' : digits[i]);
  }
  *at = '\0';
  return (size_t)(at - buffer) + (plain ? 0 : show_exponent(power, at));
}

static size_t show_real(long double value, size_t size, char buffer[ALB_DECIMAL_SIZE]) {
  if (!isfinite(value))
    return (size_t)snprintf(buffer, ALB_DECIMAL_SIZE, "%s",
                            isnan(value) ? "nan"
                            : value < 0  ? "-inf"
                                         : "inf");
  long double magnitude = fabsl(value);
  if (magnitude < (size == sizeof(float) ? 1e9L : 1e15L) && magnitude == (int64_t)magnitude) {
    size_t length = show_signed(signbit(value), (uint64_t)(int64_t)magnitude, buffer);
    memcpy(buffer + length, ".0", 3);
    return length + 2;
  }
  int count = size == sizeof(float) ? FLT_DIG : size == sizeof(double) ? DBL_DIG : LDBL_DIG, power;
  char digits[ALB_DECIMAL_SIZE];
  for (int most = count + 3;; count++) {
    power = take_digits(magnitude, size, count, digits);
    show_exponent(power - count + 1, digits + count);
    if (count == most || round_to(size, digits) == magnitude) break;
  }
  while (count > 1 && digits[count - 1] == '0') count--;
  buffer[0] = '-';
  return (value < 0) + place_point(digits, count, power, buffer + (value < 0));
}

size_t alb_show_number(alb_number number, size_t size, char buffer[ALB_DECIMAL_SIZE]) {
  if (number.kind != ALB_NUMBER_REAL) {
    uint64_t bits = (uint64_t)number.bits;
    return show_signed(alb_is_negative(number), alb_is_negative(number) ? 0 - bits : bits, buffer);
  }
  long double real = number.real;
  if (size) return show_real(real, size, buffer);
  if (isinf((double)real) || (double)real == 0) return show_real(real, sizeof real, buffer);
  return show_real((double)real, (float)real == real ? sizeof(float) : sizeof(double), buffer);
}

typedef struct scanner {
  const char *at, *end;
  char digits[MAX_DIGITS + 24];
  size_t count;
  long exponent;
  bool is_negative, is_plain; /* a plain number has no point and no exponent */
} scanner;

static bool accept(scanner *scan, char c) {
  bool found = scan->at < scan->end && *scan->at == c;
  scan->at += found;
  return found;
}

/* Of the digits that there is no room for, it only matters whether any is not zero. */
static bool scan_digits(scanner *scan, bool fraction) {
  const char *start = scan->at;
  for (; scan->at < scan->end && alb_is_digit(*scan->at); scan->at++) {
    scan->exponent -= fraction;
    if (scan->count < MAX_DIGITS) {
      if (scan->count || *scan->at != '0') scan->digits[scan->count++] = *scan->at;
      continue;
    }
    scan->exponent++;
    if (*scan->at != '0') scan->digits[MAX_DIGITS - 1] = '1';
  }
  return scan->at > start && (fraction || *start != '0' || scan->at == start + 1);
}

static bool scan_exponent(scanner *scan) {
  bool negative = !accept(scan, '+') && accept(scan, '-');
  const char *start = scan->at;
  long power = 0;
  for (; scan->at < scan->end && alb_is_digit(*scan->at); scan->at++)
    if (power < MAX_EXPONENT * 100L) power = power * 10 + (*scan->at - '0');
  scan->exponent += negative ? -power : power;
  return scan->at > start;
}

/* Leaves the number as `digits` times ten to the `exponent`. That is negative only for a fraction.
 */
static bool scan_number(scanner *scan, const char *text, size_t length) {
  scan->at = text, scan->end = text + length, scan->count = 0, scan->exponent = 0;
  scan->is_negative = accept(scan, '-');
  if (!scan_digits(scan, false)) return false;
  scan->is_plain = scan->at == scan->end;
  if (accept(scan, '.') && !scan_digits(scan, true)) return false;
  if ((accept(scan, 'e') || accept(scan, 'E')) && !scan_exponent(scan)) return false;
  for (; scan->exponent < 0 && scan->count && scan->digits[scan->count - 1] == '0';
       scan->exponent++)
    scan->count--;
  if (!scan->count) scan->exponent = 0;
  return scan->at == scan->end;
}

/* Gives false if the whole number that was scanned does not fit in 64 bits. */
static bool take_integer(const scanner *scan, alb_number *out) {
  uint64_t magnitude = 0;
  for (size_t i = 0; i < scan->count + (size_t)scan->exponent; i++) {
    unsigned digit = i < scan->count ? (unsigned)(scan->digits[i] - '0') : 0;
    if (i > 18 && magnitude > (UINT64_MAX - digit) / 10) return false;
    magnitude = magnitude * 10 + digit;
  }
  *out = scan->is_negative ? alb_signed((int64_t)(0 - magnitude)) : alb_unsigned(magnitude);
  return !scan->is_negative || magnitude <= (uint64_t)INT64_MAX + 1;
}

bool alb_parse_number(const char *text, size_t length, size_t size, alb_number *out) {
  scanner scan;
  if (!scan_number(&scan, text, length)) return false;
  if (scan.is_plain && scan.count && take_integer(&scan, out)) return true; /* -0 keeps its sign */
  show_exponent(scan.exponent, scan.digits + scan.count);
  long double magnitude = scan.count ? round_to(size, scan.digits) : 0;
  *out = alb_real(scan.is_negative ? -magnitude : magnitude);
  return true;
}

bool alb_parse_integer(const char *text, size_t length, alb_number *out) {
  scanner scan;
  if (!scan_number(&scan, text, length) || scan.exponent < 0) return false;
  if (!take_integer(&scan, out)) *out = alb_real(INFINITY);
  return true;
}

bool alb_parse_index(const char *text, size_t length, size_t limit, size_t *out) {
  alb_number number;
  if (!alb_parse_integer(text, length, &number) || number.kind != ALB_NUMBER_INT ||
      number.bits < 0 || (uint64_t)number.bits >= limit)
    return false;
  *out = (size_t)number.bits;
  return true;
}
