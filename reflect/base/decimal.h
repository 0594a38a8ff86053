/* Numbers as decimal text, the same in every locale. */
#ifndef ALBEDO_REFLECT_BASE_DECIMAL_H
#define ALBEDO_REFLECT_BASE_DECIMAL_H

#include "reflect/base/exact.h"

enum { ALB_DECIMAL_SIZE = 48 };

/* Gives the text's length. A real gets the fewest digits that read back as the same float of `size`
   bytes, or else is "inf", "-inf" or "nan". With a `size` of 0, that is the narrowest that holds
   it. */
size_t alb_show_number(alb_number number, size_t size, char buffer[ALB_DECIMAL_SIZE]);

/* Reads a number as JSON writes it. Plain digits that fit in 64 bits give an integer, unless it is
   zero. Anything else is rounded to a float of `size` bytes, and is infinite if it overflows. */
bool alb_parse_number(const char *text, size_t length, size_t size, alb_number *out);

/* Reads a whole number, even one written as 1e3 or 1.0. One that does not fit in 64 bits gives an
   infinite real. */
bool alb_parse_integer(const char *text, size_t length, alb_number *out);

/* Reads a whole number, which must be below `limit` and not negative. */
bool alb_parse_index(const char *text, size_t length, size_t limit, size_t *out);

#endif
