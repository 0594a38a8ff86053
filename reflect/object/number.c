#include "reflect/object/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "reflect/base/decimal.h"
#include "reflect/object/match.h"

#if (defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__) || defined _M_FP_FAST
#error "Compile Albedo without fast math, which removes its checks for NaN and infinity"
#endif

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

static ALB_NOINLINE bool is_in_any_range(const alb_checks *checks, int64_t bits, bool has_sign) {
  alb_number value = alb_integer(bits, has_sign);
  return alb_compare_numbers(alb_argument(checks->min, 0), value) <= 0 &&
         alb_compare_numbers(value, alb_argument(checks->max, 1)) <= 0;
}

bool alb_integer_in_range(const alb_checks *checks, int64_t bits, bool has_sign) {
  const alb_attribute_desc *min = checks->min, *max = checks->max;
  if (min->kinds[0] == ALB_NUMBER_INT && max->kinds[1] == ALB_NUMBER_INT)
    return bits >= min->integers[0] && bits <= max->integers[1] && (has_sign || bits >= 0);
  return is_in_any_range(checks, bits, has_sign);
}

/* The bounds are rounded as the value is, so that what was read can be written back. */
#define IN_RANGE(type, checks, value)                  \
  ((type)(value) >= (type)(checks)->min->numbers[0] && \
   (type)(value) <= (type)(checks)->max->numbers[1])

bool alb_real_in_range(const alb_checks *checks, size_t size, double value) {
  return size == sizeof(float) ? IN_RANGE(float, checks, value) : IN_RANGE(double, checks, value);
}

/* ---- Refusals ---- */

static const char *show(const alb_scalar_rules *rules, alb_number value,
                        char buffer[ALB_DECIMAL_SIZE]) {
  value = alb_prefer_integer(value);
  if ((rules->options & ALB_LUA_WORDING) && value.kind == ALB_NUMBER_REAL &&
      isnormal((double)value.real))
    (void)snprintf(buffer, ALB_DECIMAL_SIZE, "%.14g", (double)value.real);
  else
    alb_show_number(value, 0, buffer);
  return buffer;
}

#define SHOW(value) show(rules, value, (char[ALB_DECIMAL_SIZE]){0})
#define REFUSE(...) alb_fail(error, ALB_ERROR_DATA, __VA_ARGS__)

/* `format` takes the value, and then the type's name if it wants that. */
static ALB_NOINLINE alb_status refuse(const alb_scalar_rules *rules, alb_number value,
                                      const char *format, alb_error *error) {
  return REFUSE(format, SHOW(value), rules->type->name);
}

static ALB_NOINLINE alb_status refuse_range(const alb_scalar_rules *rules, alb_number value,
                                            alb_error *error) {
  return REFUSE("%s is out of range (%s to %s)", SHOW(value),
                SHOW(alb_argument(rules->checks.min, 0)), SHOW(alb_argument(rules->checks.max, 1)));
}

static ALB_NOINLINE alb_status refuse_width(const alb_scalar_rules *rules, alb_number value,
                                            alb_error *error) {
  const char *name = rules->type->name;
  char width[8] = "";
  if (is_bit_field(rules->field) && (rules->options & ALB_LUA_WORDING))
    (void)snprintf(width, sizeof width, ":%u", rules->field->bit_width);
  else if (is_bit_field(rules->field))
    name = "its bit-field";
  return REFUSE("%s is out of range for %s%s (%s to %s)", SHOW(value), name, width,
                SHOW(least(rules)), SHOW(alb_unsigned(greatest(rules))));
}

/* ---- The check ---- */

/* The value is an integer and the type a float, or the other way round. */
static ALB_NOINLINE alb_status check_mixed(const alb_scalar_rules *rules, alb_number value,
                                           alb_error *error) {
  if (value.kind != ALB_NUMBER_REAL) {
    long double real = alb_round_to_real(value, rules->type->size);
    if ((rules->options & ALB_REFUSE_ROUNDING) && alb_compare_numbers(alb_real(real), value))
      return refuse(rules, value, "the integer %s has too many digits for a %s", error);
    return alb_check_real(rules, real, error);
  }
  alb_number whole = alb_truncate(value);
  if (alb_compare_numbers(whole, value))
    return REFUSE("expected %sinteger, got %s", rules->options & ALB_LUA_WORDING ? "" : "an ",
                  SHOW(value));
  if (whole.kind == ALB_NUMBER_REAL) return refuse_width(rules, value, error);
  alb_scalar_rules strict = *rules;
  strict.options &= ~(unsigned)ALB_KEEP_BITS; /* a real has no bits to keep */
  return alb_check_number(&strict, whole, error);
}

alb_status alb_check_real(const alb_scalar_rules *rules, long double value, alb_error *error) {
  const alb_checks *checks = &rules->checks;
  size_t size = rules->type->size;
  if (rules->type->kind != ALB_KIND_FLOAT) return check_mixed(rules, alb_real(value), error);
  if (!(fabsl(value) <= FLT_MAX) && !isfinite(ALB_ROUND(value, size))) { /* the first is quicker */
    if (isfinite(value)) return refuse(rules, alb_real(value), "%s is out of range for %s", error);
    if (checks->finite && !(rules->options & ALB_FIT_ONLY))
      return refuse(rules, alb_real(value), "expected a finite number, got %s", error);
  }
  if (!checks->ranged || (size > sizeof(double) ? IN_RANGE(long double, checks, value)
                                                : alb_real_in_range(checks, size, (double)value)))
    return ALB_OK;
  bool is_exempt = (rules->options & ALB_FIT_ONLY) ||
                   ((rules->options & ALB_ALLOW_ZERO) && ALB_ROUND(value, size) == 0);
  return is_exempt ? ALB_OK : refuse_range(rules, alb_real(value), error);
}

alb_status alb_check_integer(const alb_scalar_rules *rules, int64_t bits, bool is_negative,
                             alb_error *error) {
  const alb_type *type = rules->type;
  unsigned options = rules->options;
  if (type->kind == ALB_KIND_FLOAT)
    return check_mixed(rules, alb_integer(bits, is_negative), error);
  uint64_t max = greatest(rules);
  bool has_sign = is_negative && !(max == UINT64_MAX && (options & ALB_KEEP_BITS));
  bool fits =
      has_sign ? is_signed(type, rules->field) && (uint64_t)~bits <= max : (uint64_t)bits <= max;
  if (fits && ((options & ALB_FIT_ONLY) || ((options & ALB_ALLOW_ZERO) && !bits))) return ALB_OK;
  /* A script that gives an enum a wrong value hears of that, and not of the enum's width. */
  if (type->kind == ALB_KIND_ENUM && (fits || (options & ALB_LUA_WORDING)) &&
      !(options & ALB_ANY_ENUM_VALUE) && !alb_enum_allows(type, bits))
    return refuse(rules, alb_integer(bits, is_negative),
                  type->is_flags ? "%s has bits that are not in %s" : "%s is not a %s", error);
  if (!fits) return refuse_width(rules, alb_integer(bits, is_negative), error);
  if (!rules->checks.ranged || !alb_is_integer(type) ||
      alb_integer_in_range(&rules->checks, bits, has_sign))
    return ALB_OK;
  return refuse_range(rules, alb_integer(bits, is_negative), error);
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
