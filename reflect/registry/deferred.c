/* Loads a lasting descriptor's entries on first use. load/defer.c has checked them, so only memory
   can fail. */
#include "reflect/registry/deferred.h"

#include "reflect/registry/load/load.h"

alb_type *alb_require_type(alb_type *type, alb_error *error) {
  if (!type->waiting) return type;
  alb_loader loader = alb_loader_for(type->module, error);
  if (!alb_load_enumerators(&loader, type, type->waiting)) {
    type->fields = NULL;
    type->count = 0;
    return NULL;
  }
  type->waiting = NULL;
  return type;
}

alb_type *alb_require_alias(const alb_module *module, size_t index, alb_error *error) {
  alb_alias *alias = module->aliases.items[index];
  if (alias->type) return alias->type;
  alb_loader loader = alb_loader_for(module, error);
  return alias->type = alb_load_use(&loader, alias->ref, NULL).type;
}

bool alb_require_aliases(const alb_module *module, alb_error *error) {
  for (size_t i = 0; i < module->aliases.count; i++)
    if (!alb_require_alias(module, i, error)) return false;
  return true;
}

alb_function *alb_require_function(const alb_module *module, size_t index, alb_error *error) {
  void **place = &module->functions.items[index];
  if (*place) return *place;
  alb_loader loader = alb_loader_for(module, error);
  return *place = alb_load_function(&loader, &module->descriptor->functions[index], NULL, NULL);
}

alb_variable *alb_require_variable(const alb_module *module, size_t index, alb_error *error) {
  void **place = &module->variables.items[index];
  if (*place) return *place;
  alb_loader loader = alb_loader_for(module, error);
  return *place = alb_load_variable(&loader, &module->descriptor->variables[index]);
}

alb_status alb_preload(const alb_module *module, alb_error *error) {
  if (!module) return alb_fail(error, ALB_ERROR_ARGUMENT, "there is no module to preload");
  for (size_t i = 0; i < module->types.count; i++)
    if (!alb_require_type(module->types.items[i], error)) return ALB_ERROR_MEMORY;
  for (size_t i = 0; i < module->functions.count; i++)
    if (!alb_require_function(module, i, error)) return ALB_ERROR_MEMORY;
  for (size_t i = 0; i < module->variables.count; i++)
    if (!alb_require_variable(module, i, error)) return ALB_ERROR_MEMORY;
  return alb_require_aliases(module, error) ? ALB_OK : ALB_ERROR_MEMORY;
}

/* Structs, unions and opaque types never wait, so a receiver is always there. */
static const alb_type *waiting_receiver(const alb_part *part, alb_type_ref signature) {
  const alb_type_desc *type = alb_local_desc(part->desc, signature);
  type = type->count ? alb_local_desc(part->desc, type->params[0]) : NULL;
  if (type && type->kind == ALB_KIND_POINTER) type = alb_local_desc(part->desc, type->target);
  const alb_type *receiver = type ? part->locals[type - part->desc->types] : NULL;
  return receiver && alb_is_object(receiver) ? alb_completed(receiver) : NULL;
}

bool alb_outline_at(const alb_module *module, size_t index, alb_outline *out) {
  if (index >= module->functions.count) return false;
  const alb_function *function = module->functions.items[index];
  if (function) {
    *out = (alb_outline){function,
                         function->name,
                         function->address,
                         alb_receiver(function),
                         function->unchecked,
                         function->flags};
    return true;
  }
  const alb_function_desc *desc = &module->descriptor->functions[index];
  *out = (alb_outline){
      NULL,
      desc->name,
      desc->address,
      desc->flags & ALB_NO_RECEIVER ? NULL : waiting_receiver(module->lasting, desc->signature),
      desc->flags & ALB_FUNCTION_UNCHECKED,
      desc->flags};
  return true;
}

const alb_function *alb_next_annotated(const alb_module *module, size_t *index) {
  while (*index < module->functions.count) {
    const alb_function *function = module->functions.items[(*index)++];
    if (function && alb_is_annotated(function->signature)) return function;
  }
  return NULL;
}

void alb_drop_waiting(alb_module *module) {
  for (size_t i = 0; i < module->types.count; i++) {
    alb_type *type = module->types.items[i];
    if (!type->waiting) continue;
    type->waiting = NULL;
    module->types.items[i] = NULL;
  }
  for (size_t i = 0; i < module->aliases.count; i++)
    if (!((alb_alias *)module->aliases.items[i])->type) module->aliases.items[i] = NULL;
  alb_list_remove(&module->types, NULL);
  alb_list_remove(&module->aliases, NULL);
  alb_list_remove(&module->functions, NULL);
  alb_list_remove(&module->variables, NULL);
  alb_symbols_free(&module->type_names);
  alb_symbols_free(&module->value_names);
  module->lasting = NULL;
}
