/* Guesses from a function's name which of its arguments it frees. A wrong guess either way can
   leave a dangling pointer, so `world_destroy_body(world, body)` must tell the two apart. */
#include "reflect/object/parts.h"
#include "reflect/registry/name_guess.h"

static bool is_object_pointer(const alb_field *param) {
  const alb_type *type = param->type;
  return type->kind == ALB_KIND_POINTER && !type->target_const &&
         (alb_is_object(type->target) || type->target->kind == ALB_KIND_VOID);
}

static bool holds(const alb_type *type, const alb_type *part) {
  while (type->kind == ALB_KIND_POINTER || type->kind == ALB_KIND_ARRAY) type = type->target;
  return alb_same_type(type, part);
}

/* `pool_free(pool, item)` leaves the pool. */
static bool holds_another_argument(const alb_type *signature, const alb_field *param) {
  const alb_type *type = alb_completed(param->type->target);
  for (const alb_field *other = signature->fields; other < signature->result; other++) {
    if (other == param || !is_object_pointer(other)) continue;
    if (other > param && other->type->target->kind == ALB_KIND_VOID) return true;
    for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
      const alb_field *field = &type->fields[i];
      if (other > param &&
          holds(field->element ? field->element : field->type, other->type->target))
        return true;
    }
  }
  return false;
}

/* `table_delete(table, key)` leaves the table, but `mesh_destroy(mesh, flags)` does not. */
static bool selects_a_part(const alb_type *signature) {
  for (const alb_field *param = signature->fields; param < signature->result; param++) {
    bool is_key = alb_is_integer(param->type) || param->type->kind == ALB_KIND_ENUM ||
                  alb_points_to(param->type, ALB_KIND_CHAR);
    if (is_key && !alb_is_option_name(param->name)) return true;
  }
  return false;
}

static bool is_named(const alb_release_name *name, const alb_field *param) {
  return alb_names_thing(name, param->type->target->name) || alb_names_thing(name, param->name);
}

static uint64_t freed_parameters(const alb_type *signature, const alb_release_name *name) {
  uint64_t named = 0, outermost = 0;
  for (size_t i = 0; i < signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    if (!is_object_pointer(param)) continue;
    if (is_named(name, param)) named |= UINT64_C(1) << i;
    if (!holds_another_argument(signature, param)) outermost |= UINT64_C(1) << i;
  }
  if (named) return named;
  if (selects_a_part(signature)) return 0;
  return !name->thing || (name->verb_is_first && !name->is_plural) ? outermost : 0;
}

alb_release_guess alb_guess_release(const alb_function *function) {
  alb_release_guess guess = {0};
  alb_release_name name;
  if (function->releases) return guess;
  const alb_type *signature = alb_function_signature(function);
  uint64_t all = 0;
  for (size_t i = 0; i <= signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    if (alb_has(param, ALB_WORD_DESTROYS) || alb_has(param, ALB_WORD_CLEARS) ||
        alb_has(param, ALB_WORD_FINALIZE))
      return guess;
    bool can_own = is_object_pointer(param) || (param->type->traits & ALB_TRAIT_OWNS) ||
                   (param->type->kind == ALB_KIND_POINTER && !param->type->target_const);
    if (i < signature->count && can_own) all |= UINT64_C(1) << i;
  }
  if (!all || !alb_read_release_name(function->name, &name)) return guess;
  guess.frees = freed_parameters(signature, &name);
  guess.empties = selects_a_part(signature) ? guess.frees : all;
  return guess;
}
