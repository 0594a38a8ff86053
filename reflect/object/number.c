#include "reflect/object/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "reflect/base/decimal.h"
#include "reflect/object/match.h"

static bool is_bit_field(const alb_field *field) { return field && field->bit_width; }

static bool is_signed(const alb_type *type, const alb_field *field) {
  return is_bit_field(field) ? field->bits_signed : type->is_signed;
}

alb_number alb_read_number(const alb_type *type, const alb_field *field, const void *at) {
  if (type->kind == ALB_KIND_FLOAT)
    return alb_real(type->size > sizeof(double) ? ALB_LOAD(long double, at)
                                                : alb_load_real(type, at));
  int64_t bits = is_bit_field(field) ? alb_load_field(field, at) : alb_load_integer(type, at);
  return alb_integer(bits, is_signed(type, field));
}

/* ---- Limits ---- */

/* The greatest integer that fits. A signed type's least is the complement of this. */
static inline uint64_t greatest(const alb_scalar_rules *rules) {
  const alb_type *type = rules->type;
  if (type->kind == ALB_KIND_BOOL && !(rules->options & ALB_FIT_ONLY)) return 1;
  size_t bits = is_bit_field(rules->field) ? rules->field->bit_width : 8 * type->size;
  return UINT64_MAX >> (64 - bits) >> is_signed(type, rules->field);
}

static alb_number least(const alb_scalar_rules *rules) {
  return alb_signed(is_signed(rules->type, rules->field) ? (int64_t)~greatest(rules) : 0);
}

static bool is_between(alb_number value, alb_number min, alb_number max) {
  return alb_compare_numbers(min, value) <= 0 && alb_compare_numbers(value, max) <= 0;
}

/* A bound with a fraction moves by `step` to the next integer inside the range. */
static alb_number tighten(alb_number limit, alb_number bound, int step) {
  if (alb_compare_numbers(bound, limit) != step) return limit;
  alb_number whole = alb_truncate(bound);
  if (alb_compare_numbers(bound, whole) == step) whole.bits += step;
  return whole;
}

bool alb_integer_limits(const alb_scalar_rules *rules, alb_number *min, alb_number *max) {
  *min = least(rules), *max = alb_unsigned(greatest(rules));
  if (!rules->checks.ranged || !alb_is_integer(rules->type) || (rules->options & ALB_FIT_ONLY))
    return true;
  *min = tighten(*min, alb_argument(rules->checks.min, 0), 1);
  *max = tighten(*max, alb_argument(rules->checks.max, 1), -1);
  return alb_compare_numbers(*min, *max) <= 0;
}

bool alb_integer_in_range(const alb_checks *checks, int64_t bits, bool has_sign) {
  const alb_attribute_desc *min = checks->min, *max = checks->max;
  if (min->kinds[0] == ALB_NUMBER_INT && max->kinds[1] == ALB_NUMBER_INT)
    return bits >= min->integers[0] && bits <= max->integers[1] && (has_sign || bits >= 0);
  return is_between(alb_integer(bits, has_sign), alb_argument(min, 0), alb_argument(max, 1));
}

/* The bounds are rounded as the value is, so that what was read can be written back. */
#define IN_RANGE(type, checks, value)                  \
  ((type)(value) >= (type)(checks)->min->numbers[0] && \
   (type)(value) <= (type)(checks)->max->numbers[1])

bool alb_real_in_range(const alb_checks *checks, size_t size, double value) {
  return size == sizeof(float) ? IN_RANGE(float, checks, value) : IN_RANGE(double, checks, value);
}

/* ---- The check ---- */

typedef enum fault {
  NONE,
  NOT_WHOLE,
  TOO_LARGE,
  ROUNDS,
  NOT_FINITE,
  NOT_A_CONSTANT,
  OUT_OF_RANGE
} fault;

static inline fault check_real(const alb_scalar_rules *rules, long double value) {
  const alb_checks *checks = &rules->checks;
  size_t size = rules->type->size;
  if (!(fabsl(value) <= FLT_MAX)) { /* anything less is finite in every type */
    bool is_finite = isfinite(ALB_ROUND(value, size));
    if (!is_finite && isfinite(value)) return TOO_LARGE;
    if (!is_finite && checks->finite && !(rules->options & ALB_FIT_ONLY)) return NOT_FINITE;
  }
  if (!checks->ranged || (size > sizeof(double) ? IN_RANGE(long double, checks, value)
                                                : alb_real_in_range(checks, size, (double)value)))
    return NONE;
  bool is_exempt = (rules->options & ALB_FIT_ONLY) ||
                   ((rules->options & ALB_ALLOW_ZERO) && ALB_ROUND(value, size) == 0);
  return is_exempt ? NONE : OUT_OF_RANGE;
}

static ALB_INLINE fault check_integer(const alb_scalar_rules *rules, int64_t bits, bool is_negative,
                                      unsigned options) {
  const alb_type *type = rules->type;
  uint64_t max = greatest(rules);
  if (is_negative && max == UINT64_MAX && (options & ALB_KEEP_BITS)) is_negative = false;
  if (is_negative ? !is_signed(type, rules->field) || (uint64_t)~bits > max : (uint64_t)bits > max)
    return TOO_LARGE;
  if ((options & ALB_FIT_ONLY) || ((options & ALB_ALLOW_ZERO) && !bits)) return NONE;
  if (type->kind == ALB_KIND_ENUM)
    return (options & ALB_ANY_ENUM_VALUE) || alb_enum_allows(type, bits) ? NONE : NOT_A_CONSTANT;
  bool is_ranged = rules->checks.ranged && alb_is_integer(type);
  return !is_ranged || alb_integer_in_range(&rules->checks, bits, is_negative) ? NONE
                                                                               : OUT_OF_RANGE;
}

static const char *show(const alb_scalar_rules *rules, alb_number value,
                        char buffer[ALB_DECIMAL_SIZE]) {
  alb_number whole = alb_prefer_integer(value);
  if (whole.kind != ALB_NUMBER_REAL) {
    alb_show_integer(whole, buffer);
    return buffer;
  }
  long double real = value.real;
  if (!isfinite(real)) return isnan(real) ? "nan" : real < 0 ? "-inf" : "inf";
  if (isinf((double)real) || (double)real == 0)
    alb_show_real(real, sizeof real, buffer);
  else if (rules->options & ALB_LUA_WORDING)
    (void)snprintf(buffer, ALB_DECIMAL_SIZE, "%.14g", (double)real);
  else
    alb_show_real((double)real, (float)real == real ? sizeof(float) : sizeof(double), buffer);
  return buffer;
}

#define SHOW(value) show(rules, value, (char[ALB_DECIMAL_SIZE]){0})
#define REFUSE(...) alb_fail(error, ALB_ERROR_DATA, __VA_ARGS__)

static alb_status refuse_size(const alb_scalar_rules *rules, const char *value, alb_error *error) {
  const char *name = rules->type->name;
  if (rules->type->kind == ALB_KIND_FLOAT) return REFUSE("%s is out of range for %s", value, name);
  char width[8] = "";
  if (is_bit_field(rules->field) && (rules->options & ALB_LUA_WORDING))
    (void)snprintf(width, sizeof width, ":%u", rules->field->bit_width);
  else if (is_bit_field(rules->field))
    name = "its bit-field";
  return REFUSE("%s is out of range for %s%s (%s to %s)", value, name, width, SHOW(least(rules)),
                SHOW(alb_unsigned(greatest(rules))));
}

static ALB_NOINLINE alb_status refuse(const alb_scalar_rules *rules, alb_number number, fault why,
                                      alb_error *error) {
  const char *value = SHOW(number), *name = rules->type->name;
  /* A script that gives an enum a wrong value hears of that, and not of the enum's width. */
  if (why == TOO_LARGE && rules->type->kind == ALB_KIND_ENUM && number.kind != ALB_NUMBER_REAL &&
      (rules->options & (ALB_LUA_WORDING | ALB_ANY_ENUM_VALUE)) == ALB_LUA_WORDING &&
      !alb_enum_allows(rules->type, number.bits))
    why = NOT_A_CONSTANT;
  switch (why) {
  case NOT_WHOLE:
    return REFUSE("expected %sinteger, got %s", rules->options & ALB_LUA_WORDING ? "" : "an ",
                  value);
  case TOO_LARGE: return refuse_size(rules, value, error);
  case ROUNDS: return REFUSE("the integer %s has too many digits for a %s", value, name);
  case NOT_FINITE: return REFUSE("expected a finite number, got %s", value);
  case NOT_A_CONSTANT:
    return REFUSE(rules->type->is_flags ? "%s has bits that are not in %s" : "%s is not a %s",
                  value, name);
  default:
    return REFUSE("%s is out of range (%s to %s)", value, SHOW(alb_argument(rules->checks.min, 0)),
                  SHOW(alb_argument(rules->checks.max, 1)));
  }
}

/* The value is an integer and the type a float, or the other way round. */
static ALB_NOINLINE alb_status check_mixed(const alb_scalar_rules *rules, alb_number value,
                                           alb_error *error) {
  fault why;
  if (value.kind == ALB_NUMBER_REAL) {
    alb_number whole = alb_truncate(value);
    why = alb_compare_numbers(whole, value) ? NOT_WHOLE
          : whole.kind == ALB_NUMBER_REAL   ? TOO_LARGE
                                          : check_integer(rules, whole.bits, alb_is_negative(whole),
                                                          rules->options & ~ALB_KEEP_BITS);
  } else {
    long double real = alb_round_to_real(value, rules->type->size);
    bool rounds =
        (rules->options & ALB_REFUSE_ROUNDING) && alb_compare_numbers(alb_real(real), value);
    why = rounds ? ROUNDS : check_real(rules, real);
  }
  return why ? refuse(rules, value, why, error) : ALB_OK;
}

alb_status alb_check_integer(const alb_scalar_rules *rules, int64_t bits, bool is_negative,
                             alb_error *error) {
  if (rules->type->kind == ALB_KIND_FLOAT)
    return check_mixed(rules, alb_integer(bits, is_negative), error);
  fault why = check_integer(rules, bits, is_negative, rules->options);
  return why ? refuse(rules, alb_integer(bits, is_negative), why, error) : ALB_OK;
}

alb_status alb_check_real(const alb_scalar_rules *rules, long double value, alb_error *error) {
  if (rules->type->kind != ALB_KIND_FLOAT) return check_mixed(rules, alb_real(value), error);
  fault why = check_real(rules, value);
  return why ? refuse(rules, alb_real(value), why, error) : ALB_OK;
}

alb_status alb_write_number(const alb_scalar_rules *rules, alb_number value, void *at,
                            alb_error *error) {
  const alb_type *type = rules->type;
  alb_status status = alb_check_number(rules, value, error);
  if (status) return status;
  if (type->kind == ALB_KIND_FLOAT) {
    long double real = alb_round_to_real(value, type->size);
    if (type->size > sizeof(double))
      ALB_STORE(long double, at, real);
    else
      alb_store_real(type, at, (double)real);
    return ALB_OK;
  }
  int64_t bits = value.kind == ALB_NUMBER_REAL ? alb_truncate(value).bits : value.bits;
  if (is_bit_field(rules->field))
    alb_store_field(rules->field, at, bits);
  else
    alb_store_integer(type, at, bits);
  return ALB_OK;
}

/* ---- Enums, and conversion between builds ---- */

const alb_field *alb_take_flag(const alb_type *type, int64_t value, int64_t *left) {
  for (const alb_field *flag = type->fields; flag < type->fields + type->count; flag++) {
    if (!(flag->value & *left) || (flag->value & ~value)) continue;
    *left &= ~flag->value;
    return flag;
  }
  return NULL;
}

alb_status alb_add_constant(const alb_scalar_rules *rules, const char *name, size_t length,
                            int64_t *bits, alb_error *error) {
  const alb_field *constant = !(rules->options & ALB_NO_OLD_NAMES)
                                  ? alb_match_field(rules->type, name, length)
                              : strlen(name) == length ? alb_find_field(rules->type, name)
                                                       : NULL;
  if (!constant)
    return REFUSE("%s has no constant '%.*s'", rules->type->name, length < 200 ? (int)length : 200,
                  name);
  *bits |= constant->value;
  return ALB_OK;
}

/* A value or a bit that has no name keeps its number. */
static alb_status convert_enum(const alb_type *type, int64_t value, const alb_scalar_rules *rules,
                               void *to, alb_error *error) {
  int64_t left = value, bits = 0;
  const alb_field *named = type->is_flags ? NULL : alb_enumerator(type, value);
  if (named) left = 0;
  while (named || (type->is_flags && (named = alb_take_flag(type, value, &left)))) {
    alb_status status = alb_add_constant(rules, named->name, strlen(named->name), &bits, error);
    if (status) return status;
    named = NULL;
  }
  return alb_write_number(rules, alb_integer(bits | left, (bits ? rules->type : type)->is_signed),
                          to, error);
}

alb_status alb_convert_scalar(const alb_type *type, const alb_field *field, const void *from,
                              const alb_scalar_rules *rules, void *to, alb_error *error) {
  const alb_type *wanted = rules->type;
  alb_number value = alb_read_number(type, field, from);
  if (type->kind == ALB_KIND_ENUM && wanted->kind == ALB_KIND_ENUM)
    return convert_enum(type, value.bits, rules, to, error);
  if (type->kind == ALB_KIND_ENUM ||
      (!(rules->options & ALB_FIT_ONLY) &&
       (type->kind == ALB_KIND_BOOL) != (wanted->kind == ALB_KIND_BOOL)))
    return REFUSE("expected %s, got %s", wanted->name, type->name);
  if (type->kind != ALB_KIND_FLOAT || wanted->kind != ALB_KIND_FLOAT || wanted->size != type->size)
    return alb_write_number(rules, value, to, error);
  alb_status status = alb_check_number(rules, value, error);
  if (!status) memmove(to, from, type->size); /* a NaN keeps its bits */
  return status;
}
