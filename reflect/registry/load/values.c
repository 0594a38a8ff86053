/* Loads functions, globals and constants. */
#include "reflect/registry/load/load.h"
#include "reflect/registry/scalar.h"

/* A function with attributes needs a signature of its own to carry them. */
static bool own_signature(alb_loader *loader, alb_function *function,
                          const alb_function_desc *desc) {
  alb_type *signature = alb_copy_signature(loader, function->signature, desc->params_named);
  if (!signature) return false;
  signature->result->name = function->name;
  function->signature = signature;
  return alb_load_signature_attributes(loader, signature, desc->attributes, desc->attribute_count);
}

static alb_function *load_function(alb_loader *loader, const alb_function_desc *desc,
                                   const char *spelling, alb_thunk thunk) {
  alb_at(loader, desc->name, NULL);
  alb_function *function = alb_load_handle(loader, sizeof *function);
  if (!function) return NULL;
  function->module = loader->module;
  function->address = desc->address;
  function->unchecked = desc->flags & ALB_FUNCTION_UNCHECKED;
  function->doubtful = desc->flags & ALB_FUNCTION_DOUBTFUL;
  function->flags = desc->flags;
  function->name = alb_load_name(loader, desc->name);
  function->doc = alb_lent_doc(desc->doc);
  if (!function->name) return NULL;
  /* The function is being used now. A shared signature would soon be copied for the names
     anyway. */
  if (!spelling && desc->params_named && *desc->params_named &&
      alb_function_can_wait(loader, desc)) {
    function->signature = alb_load_own_signature(loader, desc);
    return function->signature ? function : NULL;
  }
  alb_type *type = alb_load_use(loader, desc->signature, spelling).type;
  if (!type) return NULL;
  if (spelling && alb_points_to(type, ALB_KIND_FUNCTION)) type = type->target;
  if (type->kind != ALB_KIND_FUNCTION) {
    alb_reject(loader, "its type is not a signature");
    return NULL;
  }
  function->signature = type;
  if (desc->attribute_count || spelling || (desc->flags & ALB_CXX_FLAGS)) {
    if (!own_signature(loader, function, desc)) return NULL;
    if (thunk && !type->is_variadic) function->signature->thunk = thunk;
    return function;
  }
  function->params_named = alb_load_text(loader, desc->params_named);
  return function->params_named ? function : NULL;
}

alb_function *alb_load_function(alb_loader *loader, const alb_function_desc *desc,
                                const char *spelling, alb_thunk thunk) {
  alb_function *function = load_function(loader, desc, spelling, thunk);
  bool is_cxx = function && (desc->flags & ALB_CXX_FLAGS);
  return !is_cxx || alb_finish_cxx_function(loader, function, desc) ? function : NULL;
}

static bool list_function(alb_loader *loader, alb_function *function) {
  return function && alb_load_entry(loader, function->name, ALB_SYMBOL_FUNCTION, function);
}

static bool add_function(alb_loader *loader, const alb_function_desc *desc) {
  if (alb_function_can_wait(loader, desc))
    return alb_load_entry(loader, desc->name, ALB_SYMBOL_FUNCTION, NULL);
  return list_function(loader, alb_load_function(loader, desc, NULL, NULL));
}

bool alb_storage_fits(const alb_variable_desc *desc, const alb_type *type) {
  switch (desc->storage) {
  case ALB_STORAGE_INTEGER: return alb_is_scalar(type) && type->kind != ALB_KIND_FLOAT;
  case ALB_STORAGE_REAL: return type->kind == ALB_KIND_FLOAT;
  case ALB_STORAGE_BYTES: return desc->address && type->size;
  default: return false;
  }
}

static bool copy_constant(alb_loader *loader, alb_variable *variable,
                          const alb_variable_desc *desc) {
  const alb_type *type = variable->field.type;
  if (!alb_storage_fits(desc, type)) return alb_reject(loader, "its storage does not fit its type");
  void *block = alb_load_array(loader, 1, type->size + type->align - 1);
  if (!block) return false;
  variable->address = alb_align_up(block, type->align);
  variable->is_constant = variable->field.is_const = true;
  if (desc->storage == ALB_STORAGE_INTEGER)
    alb_store_integer(type, variable->address, desc->integer);
  else if (desc->storage == ALB_STORAGE_REAL)
    alb_store_real(type, variable->address, desc->real);
  else
    memcpy(variable->address, (const void *)desc->address, type->size);
  return true;
}

static bool define_variable(alb_loader *loader, alb_variable *variable,
                            const alb_variable_desc *desc) {
  alb_at(loader, desc->name, NULL);
  alb_field *field = &variable->field;
  variable->module = loader->module;
  field->name = alb_load_name(loader, desc->name);
  field->doc = alb_lent_doc(desc->doc);
  alb_type_use use =
      field->name ? alb_load_use(loader, desc->type, desc->spelling) : (alb_type_use){0};
  if (!use.type || !alb_measure(loader, use.type)) return false;
  alb_at(loader, desc->name, NULL);
  if (use.type->kind == ALB_KIND_VOID || use.type->kind == ALB_KIND_FUNCTION)
    return alb_reject(loader, "a variable cannot have this type");
  field->type = use.type;
  field->is_const = use.is_const;
  if (!alb_load_attributes(loader, &field->attributes, desc->attributes, desc->attribute_count, 0))
    return false;
  if (alb_has(field, ALB_WORD_LEN) || alb_has(field, ALB_WORD_CONTAINER))
    return alb_reject(loader, "a variable cannot have 'len' or 'container'");
  if (!alb_link_elements(loader, field)) return false;
  alb_add_checks(&field->checks, &field->attributes);
  if (desc->storage == ALB_STORAGE_ITEMS) {
    variable->items = (const alb_item_desc *)desc->address;
    return (variable->items && loader->module->lasting) ||
           alb_reject(loader, "an initializer needs items, and ALB_MODULE_LASTING");
  }
  if (desc->storage == ALB_STORAGE_LOCATED) {
    variable->address = desc->locate ? (void *)desc->locate() : NULL;
    return true;
  }
  if (desc->storage != ALB_STORAGE_GLOBAL) return copy_constant(loader, variable, desc);
  variable->address = (void *)desc->address;
  return true;
}

alb_variable *alb_load_variable(alb_loader *loader, const alb_variable_desc *desc) {
  alb_variable *variable = alb_load_handle(loader, sizeof *variable);
  return variable && define_variable(loader, variable, desc) ? variable : NULL;
}

static bool add_variable(alb_loader *loader, const alb_variable_desc *desc) {
  if (alb_variable_can_wait(loader, desc))
    return alb_load_entry(loader, desc->name, ALB_SYMBOL_VARIABLE, NULL);
  alb_variable *variable = alb_load_variable(loader, desc);
  return variable && alb_load_entry(loader, desc->name, ALB_SYMBOL_VARIABLE, variable);
}

bool alb_load_values(alb_loader *loader) {
  const alb_module_desc *desc = loader->part->desc;
  for (size_t i = 0; i < desc->function_count; i++)
    if (!add_function(loader, &desc->functions[i])) return false;
  for (size_t i = 0; i < desc->spelled_function_count; i++) {
    const alb_spelled_function_desc *entry = &desc->spelled_functions[i];
    if (!list_function(loader,
                       alb_load_function(loader, &entry->function, entry->spelling, entry->thunk)))
      return false;
  }
  for (size_t i = 0; i < desc->variable_count; i++)
    if (!add_variable(loader, &desc->variables[i])) return false;
  return true;
}
