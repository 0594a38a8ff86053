#include "reflect/registry/formula.h"

#include "reflect/registry/scalar.h"

/* No count needs a larger operand, and so no step can overflow. */
static bool is_small(int64_t value) { return value >= -ALB_MAX_SIZE && value <= ALB_MAX_SIZE; }

/* A parameter may point to its integer or its struct, and NULL counts as 0. */
static int64_t operand(const alb_term *term, const char *owner, void *const *args) {
  const alb_field *field = term->field;
  if (!field) return term->number;
  const char *at = args ? args[field - field->owner->fields] : owner + field->offset;
  bool is_pointer = field->type->kind == ALB_KIND_POINTER;
  if (is_pointer && at) at = alb_load_pointer(at);
  if (!at) return 0;
  if (term->member) return alb_load_field(term->member, at + term->member->offset);
  return is_pointer ? alb_load_integer(field->type->target, at) : alb_load_field(field, at);
}

static int64_t apply(char symbol, int64_t a, int64_t b) {
  switch (symbol) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  default: return b ? a / b : INT64_MAX;
  }
}

static int64_t evaluate(const alb_formula *formula, const char *owner, void *const *args) {
  int64_t stack[ALB_MAX_TERMS] = {0};
  size_t top = 0;
  for (const alb_term *term = formula->terms; term < formula->terms + formula->count; term++) {
    if (term->symbol) top -= 2;
    int64_t value =
        term->symbol ? apply(term->symbol, stack[top], stack[top + 1]) : operand(term, owner, args);
    /* Two negative counts would multiply to one that looks sound. */
    if (!is_small(value) || (term->field && value < 0)) return -1;
    stack[top++] = value;
  }
  return stack[0] < 0 ? -1 : stack[0];
}

int64_t alb_formula_of_fields(const alb_formula *formula, const char *owner) {
  return evaluate(formula, owner, NULL);
}

int64_t alb_formula_of_arguments(const alb_formula *formula, void *const *args) {
  return evaluate(formula, NULL, args);
}

int64_t alb_solve_formula(const alb_formula *formula, size_t count) {
  if (!formula->scale) return count ? -1 : 0;
  return (int64_t)count % formula->scale ? -1 : (int64_t)count / formula->scale;
}

bool alb_formula_has(const alb_formula *formula, alb_word word) {
  for (size_t i = 0; formula && i < formula->count; i++)
    if (formula->terms[i].field && alb_has(formula->terms[i].field, word)) return true;
  return false;
}

bool alb_is_counted_later(const alb_field *field) {
  return field->length ? alb_has(field->length, ALB_WORD_OUT)
                       : alb_formula_has(field->formula, ALB_WORD_OUT);
}

bool alb_formula_uses(const alb_formula *formula, const alb_field *field) {
  for (size_t i = 0; formula && i < formula->count; i++)
    if (formula->terms[i].field == field) return true;
  return false;
}

bool alb_same_formula(const alb_formula *a, const alb_formula *b) {
  if (!a || !b) return a == b;
  if (strcmp(a->text, b->text) != 0) return false;
  for (size_t i = 0; i < a->count; i++)
    if (a->terms[i].number != b->terms[i].number) return false;
  return true;
}
