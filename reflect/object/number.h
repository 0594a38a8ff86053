/* The one check of numbers, bools and enums, shared by Lua, the inspector, saving, loading and
   native reload. A refusal is ALB_ERROR_DATA and writes nothing. Its message names no place. */
#ifndef ALBEDO_REFLECT_OBJECT_NUMBER_H
#define ALBEDO_REFLECT_OBJECT_NUMBER_H

#include "reflect/base/exact.h"
#include "reflect/registry/scalar.h"

/* The documented ways in which callers differ. The inspector uses none of them. */
enum {
  ALB_ALLOW_ZERO = 1,      /* zero passes any range or enum, since a new object starts as zeros */
  ALB_REFUSE_ROUNDING = 2, /* an integer that a float cannot hold exactly is refused */
  ALB_KEEP_BITS = 4,       /* a negative integer gives its bits to a 64-bit unsigned type */
  ALB_NO_OLD_NAMES = 8,    /* an enum's constants do not answer to their `was` names */
  ALB_ANY_ENUM_VALUE = 16, /* an enum takes any integer that fits */
  ALB_FIT_ONLY = 32,       /* any value that fits passes, whatever the annotations say */
  ALB_LUA_WORDING = 64,    /* messages are worded, and show reals, as Lua's own do */

  ALB_AS_LOADING = ALB_ALLOW_ZERO | ALB_REFUSE_ROUNDING,
  ALB_AS_LUA = ALB_KEEP_BITS | ALB_NO_OLD_NAMES | ALB_LUA_WORDING
};

typedef struct alb_scalar_rules {
  const alb_type *type;
  const alb_field *field; /* tells whether the value is a bit-field; may be NULL */
  alb_checks checks;      /* the field's own, and those of the fields around it */
  unsigned options;
} alb_scalar_rules;

/* The rules of a field on its own. */
static inline alb_scalar_rules alb_field_rules(const alb_field *field, unsigned options) {
  return (alb_scalar_rules){field->type, field, field->checks, options};
}

/* `field` may be NULL. */
alb_number alb_read_number(const alb_type *type, const alb_field *field, const void *at);

/* The two halves of alb_check_number. Each takes a value for a scalar of any type. */
alb_status alb_check_integer(const alb_scalar_rules *rules, int64_t bits, bool is_negative,
                             alb_error *error);
alb_status alb_check_real(const alb_scalar_rules *rules, long double value, alb_error *error);

/* `error` may be NULL. */
static inline alb_status alb_check_number(const alb_scalar_rules *rules, alb_number value,
                                          alb_error *error) {
  if (value.kind == ALB_NUMBER_REAL) return alb_check_real(rules, value.real, error);
  return alb_check_integer(rules, value.bits, alb_is_negative(value), error);
}

alb_status alb_write_number(const alb_scalar_rules *rules, alb_number value, void *at,
                            alb_error *error);

/* The `range` part of the check, for hot paths. Both need `checks->ranged`. */
bool alb_integer_in_range(const alb_checks *checks, int64_t bits, bool has_sign);
bool alb_real_in_range(const alb_checks *checks, size_t size, double value);

/* Finds the least and greatest integers that fit and are in range. Gives false if there are none.
 */
bool alb_integer_limits(const alb_scalar_rules *rules, alb_number *min, alb_number *max);

/* Gives the next constant that lies wholly in `value` and has bits in `left`, and clears those bits
   from `left`. Gives NULL if there is none. */
const alb_field *alb_take_flag(const alb_type *type, int64_t value, int64_t *left);

/* Finds an enum's constant by its name, and or's its value into `bits`. With ALB_NO_OLD_NAMES, a
 * zero byte must follow the name. */
alb_status alb_add_constant(const alb_scalar_rules *rules, const char *name, size_t length,
                            int64_t *bits, alb_error *error);

/* Converts a scalar of one build to that of another. An enum goes by its constants' names. */
alb_status alb_convert_scalar(const alb_type *type, const alb_field *field, const void *from,
                              const alb_scalar_rules *rules, void *to, alb_error *error);

#endif
