/* From a JSON value to a checked number, bool or enum. */
#include <math.h>
#include <stdlib.h>

#include "reflect/json/json.h"

enum { SHOWN = 60 };

static int shown(const alb_json *value) { return value->count < SHOWN ? (int)value->count : SHOWN; }

static alb_status mismatch(const alb_json *value, const alb_type *type, alb_error *error) {
  static const char *const kinds[] = {"null", "false", "true", "", "", "an array", "an object"};
  const char *wanted = type->kind == ALB_KIND_BOOL    ? "true or false"
                       : type->kind == ALB_KIND_FLOAT ? "a number"
                       : type->kind == ALB_KIND_ENUM  ? type->name
                                                      : "an integer";
  if (value->kind == ALB_JSON_STRING)
    return alb_fail(error, ALB_ERROR_DATA, "expected %s, got the string \"%.*s\"", wanted,
                    shown(value), value->text);
  if (value->kind == ALB_JSON_NUMBER)
    return alb_fail(error, ALB_ERROR_DATA, "expected %s, got %.*s", wanted, shown(value),
                    value->text);
  return alb_fail(error, ALB_ERROR_DATA, "expected %s, got %s", wanted, kinds[value->kind]);
}

static alb_status read_number(const alb_json *value, const alb_scalar_rules *rules, void *at,
                              alb_error *error) {
  const alb_type *type = rules->type;
  alb_number number;
  if (type->kind == ALB_KIND_FLOAT
          ? !alb_parse_number(value->text, value->count, type->size, &number)
          : !alb_parse_integer(value->text, value->count, &number))
    return mismatch(value, type, error);
  if (number.kind == ALB_NUMBER_REAL && isinf(number.real))
    return alb_fail(error, ALB_ERROR_DATA, "%.*s is out of range for %s", shown(value), value->text,
                    type->name);
  return alb_write_number(rules, number, at, error);
}

static bool is(const alb_json *value, const char *word) {
  return alb_spells(value->text, value->count, word);
}

static alb_status read_special(const alb_json *value, const alb_scalar_rules *rules, void *at,
                               alb_error *error) {
  if (is(value, "inf") || is(value, "Infinity"))
    return alb_write_number(rules, alb_real(INFINITY), at, error);
  if (is(value, "-inf") || is(value, "-Infinity"))
    return alb_write_number(rules, alb_real(-INFINITY), at, error);
  char hex[17] = ""; /* the text may have no zero after it */
  if ((value->count == 12 || value->count == 20) && memcmp(value->text, "nan:", 4) == 0)
    memcpy(hex, value->text + 4, value->count - 4);
  uint64_t wide = *hex ? strtoull(hex, NULL, 16) : ALB_DOUBLE_NAN;
  if (*hex ? strspn(hex, "0123456789abcdef") != value->count - 4
           : !is(value, "nan") && !is(value, "NaN"))
    return mismatch(value, rules->type, error);
  uint32_t narrow = (uint32_t)wide;
  const alb_type *type = alb_builtin(value->count == 12 ? ALB_T_FLOAT : ALB_T_DOUBLE);
  const void *bits = value->count == 12 ? (void *)&narrow : (void *)&wide;
  if (!isnan(alb_load_real(type, bits))) return mismatch(value, rules->type, error);
  return alb_convert_scalar(type, NULL, bits, rules, at, error);
}

static alb_status add_flag(const alb_json *flag, const alb_scalar_rules *rules, int64_t *bits,
                           alb_error *error) {
  if (flag->kind == ALB_JSON_STRING)
    return alb_add_constant(rules, flag->text, flag->count, bits, error);
  if (flag->kind != ALB_JSON_NUMBER) return mismatch(flag, rules->type, error);
  int64_t number = 0;
  alb_scalar_rules any = {.type = rules->type, .options = ALB_FIT_ONLY};
  alb_status status = read_number(flag, &any, &number, error);
  *bits |= alb_load_integer(rules->type, &number);
  return status;
}

static alb_status read_names(const alb_json *value, const alb_scalar_rules *rules, void *at,
                             alb_error *error) {
  int64_t bits = 0;
  bool is_list = value->kind == ALB_JSON_ARRAY;
  if (is_list && !rules->type->is_flags) return mismatch(value, rules->type, error);
  for (const alb_json *flag = is_list ? value->first : value; flag;
       flag = is_list ? flag->next : NULL) {
    alb_status status = add_flag(flag, rules, &bits, error);
    if (status) return status;
  }
  return alb_write_number(rules, alb_integer(bits, rules->type->is_signed), at, error);
}

alb_status alb_json_read_scalar(const alb_json *value, const alb_scalar_rules *rules, void *at,
                                alb_error *error) {
  const alb_type *type = rules->type;
  bool is_text = value->kind == ALB_JSON_STRING;
  if (type->kind == ALB_KIND_BOOL &&
      (value->kind == ALB_JSON_TRUE || value->kind == ALB_JSON_FALSE))
    return alb_write_number(rules, alb_signed(value->kind == ALB_JSON_TRUE), at, error);
  if (value->kind == ALB_JSON_NUMBER &&
      (type->kind != ALB_KIND_BOOL || (rules->options & ALB_FIT_ONLY)))
    return read_number(value, rules, at, error);
  if (type->kind == ALB_KIND_ENUM && (is_text || value->kind == ALB_JSON_ARRAY))
    return read_names(value, rules, at, error);
  if (is_text && type->kind == ALB_KIND_FLOAT) return read_special(value, rules, at, error);
  if (is_text && alb_is_integer(type) && type->size == 8)
    return read_number(value, rules, at, error);
  return mismatch(value, type, error);
}
