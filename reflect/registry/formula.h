/* Arithmetic in `len`, such as len(count * 3), over the other fields or parameters. */
#ifndef ALBEDO_REFLECT_REGISTRY_FORMULA_H
#define ALBEDO_REFLECT_REGISTRY_FORMULA_H

#include "reflect/registry/model.h"

enum { ALB_MAX_TERMS = 31 };

/* An operator, a number, or an integer that is `field` or its `member`. */
typedef struct alb_term {
  char symbol; /* one of + - * /, or 0 */
  int64_t number;
  const alb_field *field, *member;
} alb_term;

typedef struct alb_formula {
  const char *text;
  /* If it is `unknown * scale`, a count of elements gives that field's value. Else it is NULL. */
  const alb_field *unknown;
  int64_t scale;
  size_t count;
  alb_term terms[ALB_MAX_TERMS]; /* in postfix order */
} alb_formula;

/* Each gives -1 if the value is negative, overflows or divides by zero. `args` is as for a thunk.
 */
int64_t alb_formula_of_fields(const alb_formula *formula, const char *owner);
int64_t alb_formula_of_arguments(const alb_formula *formula, void *const *args);

/* The value of `unknown` that gives this count, or -1 if none does. */
int64_t alb_solve_formula(const alb_formula *formula, size_t count);

/* Whether the `len` of a parameter or a result needs an `out` parameter, and so the call's end. */
bool alb_is_counted_later(const alb_field *field);

/* Whether this field is in it, and whether one with this word is. Both are false for NULL. */
bool alb_formula_uses(const alb_formula *formula, const alb_field *field);
bool alb_formula_has(const alb_formula *formula, alb_word word);

bool alb_same_formula(const alb_formula *a, const alb_formula *b); /* each may be NULL */

#endif
