/* Checked writes of numbers, bools and enums, with no Lua. A long double holds any of them
   exactly. A refusal is ALB_ERROR_DATA, writes nothing, and names no place. */
#ifndef ALBEDO_REFLECT_OBJECT_NUMBER_H
#define ALBEDO_REFLECT_OBJECT_NUMBER_H

#include "reflect/registry/scalar.h"

typedef struct alb_scalar_rules {
  const alb_type *type;
  const alb_field *field; /* says if it is a bit-field; may be NULL */
  alb_checks checks;      /* the field's, within those around it */
  bool loading;           /* zero passes, and an integer must not round to become a float */
  bool unchecked;         /* all passes that fits */
} alb_scalar_rules;

/* What both ask for. */
alb_checks alb_checks_within(alb_checks outer, const alb_checks *inner);

/* `field` may be NULL. */
long double alb_read_number(const alb_type *type, const alb_field *field, const void *at);
alb_status alb_check_number(const alb_scalar_rules *rules, long double value, alb_error *error);
alb_status alb_write_number(const alb_scalar_rules *rules, long double value, void *at,
                            alb_error *error);

/* The same for a value that was an integer, and so is meant exactly. */
alb_status alb_write_integer(const alb_scalar_rules *rules, long double value, void *at,
                             alb_error *error);

long double alb_enum_number(const alb_type *type, int64_t bits);

/* The next constant that is wholly in `value` and has bits in `left`, which loses them; or NULL. */
const alb_field *alb_take_flag(const alb_type *type, int64_t value, int64_t *left);

/* Or's in the constant that has, or `was`, this name. */
alb_status alb_add_constant(const alb_type *type, const char *name, size_t length, int64_t *bits,
                            alb_error *error);

/* From a scalar of one build to one of another, as loading would: an enum goes by name. */
alb_status alb_convert_scalar(const alb_type *type, const alb_field *field, const void *from,
                              const alb_scalar_rules *rules, void *to, alb_error *error);

/* ---- decimal.c ---- */

enum { ALB_DECIMAL_SIZE = 48 };

/* Both give the length. A real is finite, and is shown for a float of `size` bytes. */
size_t alb_show_integer(long double value, char buffer[ALB_DECIMAL_SIZE]);
size_t alb_show_real(long double value, size_t size, char buffer[ALB_DECIMAL_SIZE]);

typedef struct alb_decimal {
  long double value; /* infinite if it overflows */
  bool is_whole;
  bool is_integer; /* it was written with no point and no exponent */
} alb_decimal;

/* Reads a number as JSON writes it. One that is no integer is rounded to a float of `size` bytes.
 */
bool alb_parse_decimal(const char *text, size_t length, size_t size, alb_decimal *out);

#endif
