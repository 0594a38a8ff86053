#include "reflect/object/number.h"

#include <math.h>

#include "reflect/object/match.h"

alb_checks alb_checks_within(alb_checks outer, const alb_checks *inner) {
  if (inner->ranged && (!outer.ranged || *inner->min > *outer.min)) outer.min = inner->min;
  if (inner->ranged && (!outer.ranged || *inner->max < *outer.max)) outer.max = inner->max;
  outer.ranged |= inner->ranged;
  outer.finite |= inner->finite;
  outer.readonly |= inner->readonly;
  return outer;
}

static bool is_bit_field(const alb_field *field) { return field && field->bit_width; }

static bool is_signed(const alb_type *type, const alb_field *field) {
  return is_bit_field(field) ? field->bits_signed : type->is_signed;
}

long double alb_read_number(const alb_type *type, const alb_field *field, const void *at) {
  if (type->kind == ALB_KIND_FLOAT)
    return type->size > sizeof(double) ? ALB_LOAD(long double, at) : alb_load_real(type, at);
  int64_t bits = is_bit_field(field) ? alb_load_field(field, at) : alb_load_integer(type, at);
  return is_signed(type, field) ? (long double)bits : (long double)(uint64_t)bits;
}

static int64_t bits_of(long double whole) {
  return whole < 0 ? (int64_t)whole : (int64_t)(uint64_t)whole;
}

static long double rounded(const alb_type *type, long double value) {
  if (type->size == sizeof(float)) return (float)value;
  return type->size == sizeof(double) ? (double)value : value;
}

static const char *show(long double value, char buffer[ALB_DECIMAL_SIZE]) {
  if (!isfinite(value)) return isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
  if (fabsl(value) < 0x1p64L && value == floorl(value))
    alb_show_integer(value, buffer);
  else if (isinf((double)value) || (double)value == 0)
    alb_show_real(value, sizeof value, buffer);
  else
    alb_show_real((double)value, (float)value == value ? sizeof(float) : sizeof(double), buffer);
  return buffer;
}

/* `format` takes the value, and then `detail`. */
#define REFUSE(format, detail) \
  alb_fail(error, ALB_ERROR_DATA, format, show(value, (char[ALB_DECIMAL_SIZE]){0}), detail)

static alb_status out_of_range(long double value, const char *type, long double min,
                               long double max, alb_error *error) {
  char shown[3][ALB_DECIMAL_SIZE];
  return alb_fail(error, ALB_ERROR_DATA, "%s is out of range%s%s (%s to %s)", show(value, shown[0]),
                  *type ? " for " : "", type, show(min, shown[1]), show(max, shown[2]));
}

static alb_status check_real(const alb_scalar_rules *rules, long double value, alb_error *error) {
  const alb_checks *checks = &rules->checks;
  const alb_type *type = rules->type;
  long double kept = rounded(type, value);
  if (isinf(kept) && !isinf(value)) return REFUSE("%s is out of range for %s", type->name);
  if (rules->unchecked || (rules->loading && kept == 0)) return ALB_OK;
  if (checks->finite && !isfinite(kept)) return REFUSE("expected a finite number, got %s%s", "");
  if (checks->ranged &&
      !(kept >= rounded(type, *checks->min) && kept <= rounded(type, *checks->max)))
    return out_of_range(value, "", *checks->min, *checks->max, error);
  return ALB_OK;
}

static alb_status check_fit(const alb_scalar_rules *rules, long double value, alb_error *error) {
  const alb_type *type = rules->type;
  unsigned bits = is_bit_field(rules->field) ? rules->field->bit_width : 8 * (unsigned)type->size;
  if (type->kind == ALB_KIND_BOOL && !rules->unchecked) bits = 1;
  bool has_sign = is_signed(type, rules->field);
  uint64_t most = UINT64_MAX >> (64 - bits) >> has_sign;
  long double max = (long double)most, min = has_sign ? -max - 1 : 0;
  if (isnan(value) || (value >= min && value <= max && value != floorl(value)))
    return REFUSE("expected an integer, got %s%s", "");
  if (value >= min && value <= max) return ALB_OK;
  return out_of_range(value, is_bit_field(rules->field) ? "its bit-field" : type->name, min, max,
                      error);
}

alb_status alb_check_number(const alb_scalar_rules *rules, long double value, alb_error *error) {
  const alb_type *type = rules->type;
  const alb_checks *checks = &rules->checks;
  if (type->kind == ALB_KIND_FLOAT) return check_real(rules, value, error);
  alb_status status = check_fit(rules, value, error);
  if (status || rules->unchecked || (rules->loading && value == 0)) return status;
  if (type->kind == ALB_KIND_ENUM && !alb_enum_allows(type, bits_of(value)))
    return type->is_flags ? REFUSE("%s has bits that are not in %s", type->name)
                          : REFUSE("%s is not a %s", type->name);
  if (alb_is_integer(type) && checks->ranged && (value < *checks->min || value > *checks->max))
    return out_of_range(value, "", *checks->min, *checks->max, error);
  return ALB_OK;
}

alb_status alb_write_number(const alb_scalar_rules *rules, long double value, void *at,
                            alb_error *error) {
  const alb_type *type = rules->type;
  alb_status status = alb_check_number(rules, value, error);
  if (status) return status;
  if (is_bit_field(rules->field))
    alb_store_field(rules->field, at, bits_of(value));
  else if (type->kind != ALB_KIND_FLOAT)
    alb_store_integer(type, at, bits_of(value));
  else if (type->size > sizeof(double))
    memcpy(at, &value, sizeof value);
  else
    alb_store_real(type, at, (double)rounded(type, value));
  return ALB_OK;
}

alb_status alb_write_integer(const alb_scalar_rules *rules, long double value, void *at,
                             alb_error *error) {
  if (rules->loading && rules->type->kind == ALB_KIND_FLOAT && fabsl(value) <= 0x1p64L &&
      rounded(rules->type, value) != value)
    return REFUSE("the integer %s has too many digits for a %s", rules->type->name);
  return alb_write_number(rules, value, at, error);
}

long double alb_enum_number(const alb_type *type, int64_t bits) {
  return type->is_signed ? (long double)bits : (long double)(uint64_t)bits;
}

const alb_field *alb_take_flag(const alb_type *type, int64_t value, int64_t *left) {
  for (const alb_field *flag = type->fields; flag < type->fields + type->count; flag++) {
    if (!(flag->value & *left) || (flag->value & ~value)) continue;
    *left &= ~flag->value;
    return flag;
  }
  return NULL;
}

alb_status alb_add_constant(const alb_type *type, const char *name, size_t length, int64_t *bits,
                            alb_error *error) {
  const alb_field *constant = alb_match_field(type, name, length);
  if (!constant)
    return alb_fail(error, ALB_ERROR_DATA, "%s has no constant '%.*s'", type->name,
                    length < 200 ? (int)length : 200, name);
  *bits |= constant->value;
  return ALB_OK;
}

/* What has no name keeps its number. */
static alb_status convert_enum(const alb_type *type, int64_t value, const alb_scalar_rules *rules,
                               void *to, alb_error *error) {
  int64_t left = value, bits = 0;
  const alb_field *named = type->is_flags ? NULL : alb_enumerator(type, value);
  if (named) left = 0;
  while (named || (type->is_flags && (named = alb_take_flag(type, value, &left)))) {
    alb_status status =
        alb_add_constant(rules->type, named->name, strlen(named->name), &bits, error);
    if (status) return status;
    named = NULL;
  }
  long double number =
      bits ? alb_enum_number(rules->type, bits | left) : alb_enum_number(type, left);
  return alb_write_number(rules, number, to, error);
}

alb_status alb_convert_scalar(const alb_type *type, const alb_field *field, const void *from,
                              const alb_scalar_rules *rules, void *to, alb_error *error) {
  const alb_type *wanted = rules->type;
  long double value = alb_read_number(type, field, from);
  if (type->kind == ALB_KIND_ENUM && wanted->kind == ALB_KIND_ENUM)
    return convert_enum(type, bits_of(value), rules, to, error);
  if (type->kind == ALB_KIND_ENUM ||
      (!rules->unchecked && (type->kind == ALB_KIND_BOOL) != (wanted->kind == ALB_KIND_BOOL)))
    return alb_fail(error, ALB_ERROR_DATA, "expected %s, got %s", wanted->name, type->name);
  if (type->kind != ALB_KIND_FLOAT) return alb_write_integer(rules, value, to, error);
  if (wanted->kind != ALB_KIND_FLOAT || wanted->size != type->size)
    return alb_write_number(rules, value, to, error);
  alb_status status = alb_check_number(rules, value, error);
  if (!status) memmove(to, from, type->size); /* a NaN keeps its bits */
  return status;
}
