/* Keeps a field whose `len` is arithmetic in step with the fields in that arithmetic. */
#include "bind/convert/convert.h"

/* `except` may be NULL. An array within the struct is checked once the struct is filled. */
static bool is_open_but_for(const alb_field *operand, const char *owner, const alb_field *except) {
  const alb_type *record = operand->owner;
  for (const alb_field *array = record->fields; array < record->fields + record->count; array++) {
    if (array == except || (array->length != operand && !alb_formula_uses(array->formula, operand)))
      continue;
    if (array->type->kind == ALB_KIND_POINTER ? alb_load_pointer(owner + array->offset) != NULL
                                              : except || !array->type->count)
      return false;
  }
  return true;
}

bool alb_is_open_operand(const alb_field *operand, const char *owner) {
  return (operand->roles & ~ALB_ROLE_KEY) == ALB_ROLE_OPERAND && !operand->checks.readonly &&
         is_open_but_for(operand, owner, NULL);
}

static int64_t solve(lua_State *L, const error_path *where, size_t count) {
  const alb_formula *formula = where->field->formula;
  int64_t value = alb_solve_formula(formula, count);
  alb_scalar_rules rules = alb_field_rules(formula->unknown, 0);
  if (value < 0)
    alb_raise_at(L, where, "expected a multiple of %lld elements, got %zu",
                 (long long)formula->scale, count);
  if (alb_check_number(&rules, alb_signed(value), NULL) != ALB_OK)
    alb_raise_at(L, where, "%zu elements are out of range for %s", count, formula->unknown->name);
  return value;
}

int64_t alb_fit_formula(lua_State *L, object_offset to, const error_path *where, size_t count) {
  const alb_field *field = where->field, *unknown = field->formula->unknown;
  const char *owner = alb_require_address(L, to) - field->offset;
  int64_t wanted = alb_formula_of_fields(field->formula, owner);
  if (wanted == (int64_t)count) return -1;
  bool is_given = wanted && !alb_load_pointer(owner + field->offset); /* by the same constructor */
  if (unknown && !is_given && !unknown->is_const && !unknown->checks.readonly &&
      is_open_but_for(unknown, owner, field))
    return solve(L, where, count);
  alb_raise_at(L, where, "expected %lld elements, which is %s, got %zu", (long long)wanted,
               field->formula->text, count);
}
