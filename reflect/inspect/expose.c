/* Which functions clients may call. They are kept by name, and judged anew at each use. */
#include "reflect/inspect/node.h"
#include "reflect/registry/annotations.h"

static bool is_plain_value(const alb_type *type) {
  if (type->traits & ALB_TRAIT_RESOURCE) return false;
  return alb_is_scalar(type) ||
         (alb_has_fields(type) && !(type->traits & ALB_TRAIT_MOVE) && !alb_why_uncopyable(type));
}

static bool is_carried(const alb_field *param) {
  const alb_type *type = param->type;
  if (type->kind != ALB_KIND_POINTER) return is_plain_value(type);
  const alb_type *target = alb_completed(type->target);
  if (alb_has(param, ALB_WORD_OUT) && target->kind == ALB_KIND_POINTER) return true;
  if (alb_is_output(param)) return is_plain_value(target);
  return alb_has_fields(target) || (target->kind == ALB_KIND_CHAR && type->target_const);
}

/* The first of its words that only a script's call can honour, or NULL. */
static const char *lifetime_word(const alb_field *field) {
  static const alb_word words[] = {ALB_WORD_OWNED,    ALB_WORD_LEN,      ALB_WORD_DESTROYS,
                                   ALB_WORD_RETAINED, ALB_WORD_USERDATA, ALB_WORD_DETACHED,
                                   ALB_WORD_BORROWED};
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    bool is_harmless = words[i] == ALB_WORD_BORROWED &&
                       (field == field->owner->result || alb_has(field, ALB_WORD_OUT));
    if (alb_has(field, words[i]) && !is_harmless) return alb_word_name(words[i]);
  }
  return NULL;
}

alb_status alb_check_callable(const alb_function *function, alb_error *error) {
  const char *name = function->name;
  if (!function->address)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s is missing from its library", name);
  const alb_type *signature = function->signature, *result = signature->target;
  if (function->releases || alb_has(signature->result, ALB_WORD_FINALIZE))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "cannot expose %s: it ends its argument", name);
  char type[ALB_SPELLING_SIZE];
  for (size_t i = 0; i < signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    if (lifetime_word(param))
      return alb_fail(error, ALB_ERROR_ARGUMENT, "cannot expose %s: parameter #%zu has '%s'", name,
                      i + 1, lifetime_word(param));
    if (!is_carried(param))
      return alb_fail(error, ALB_ERROR_ARGUMENT,
                      "cannot expose %s: JSON cannot carry parameter #%zu, a %s", name, i + 1,
                      alb_spell(param->type, false, false, type));
  }
  if (lifetime_word(signature->result))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "cannot expose %s: its result has '%s'", name,
                    lifetime_word(signature->result));
  if (alb_is_record(result) && !is_plain_value(result) &&
      !alb_has(signature->result, ALB_WORD_BORROWED))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "cannot expose %s: nothing would end its result",
                    name);
  return ALB_OK;
}

const alb_function *alb_find_callable(const alb_registry *registry, const char *name,
                                      alb_error *error) {
  const alb_function *function = alb_find_function(registry, name, error);
  if (!function) return NULL;
  alb_function_signature(function); /* so that its parameters have their names */
  if (!function->params_named || !*function->params_named)
    return alb_check_callable(function, error) == ALB_OK ? function : NULL;
  alb_out_of_memory(error);
  return NULL;
}

bool alb_is_exposed(const alb_inspector *inspector, const char *name) {
  for (size_t i = 0; i < inspector->exposed.count; i++)
    if (strcmp(inspector->exposed.items[i], name) == 0) return true;
  return false;
}

alb_status alb_inspector_expose(alb_inspector *inspector, const char *function, alb_error *error) {
  alb_error unread;
  if (!error) error = &unread;
  if (!inspector || !function)
    return alb_fail(error, ALB_ERROR_ARGUMENT, "exposing needs an inspector and a function's name");
  if (!alb_find_callable(inspector->registry, function, error)) return error->status;
  if (alb_is_exposed(inspector, function)) return ALB_OK;
  const alb_memory *memory = &inspector->registry->memory;
  char *name =
      alb_list_reserve(memory, &inspector->exposed, 1) ? alb_copy_string(memory, function) : NULL;
  if (!name) return alb_out_of_memory(error);
  alb_list_push(memory, &inspector->exposed, name);
  inspector->generation++;
  return ALB_OK;
}

void alb_forget_exposed(alb_inspector *inspector) {
  const alb_memory *memory = &inspector->registry->memory;
  for (size_t i = 0; i < inspector->exposed.count; i++)
    alb_free_string(memory, inspector->exposed.items[i]);
  alb_list_free(memory, &inspector->exposed);
}
