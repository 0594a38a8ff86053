/* Builds signatures, and the copies that carry one function's names and attributes. */
#include <string.h>

#include "reflect/registry/load/load.h"

bool alb_make_signature(alb_loader *loader, alb_type *signature, alb_type *result, size_t count) {
  if (count > ALB_MAX_PARAMS)
    return alb_reject(loader, "it has more than the limit of %d parameters", ALB_MAX_PARAMS);
  alb_field *fields = alb_load_array(loader, count + 1, sizeof *fields);
  if (!fields) return false;
  for (size_t i = 0; i <= count; i++)
    fields[i] = (alb_field){.name = "", .doc = "", .owner = signature};
  signature->count = count;
  signature->fields = fields;
  signature->result = &fields[count];
  signature->target = signature->result->type = result;
  return true;
}

bool alb_name_params(alb_loader *loader, alb_type *signature, const char *names) {
  if (!names || !*names) return true;
  char *name = (char *)alb_load_text(loader, names);
  if (!name) return false;
  for (size_t i = 0; i < signature->count; i++) {
    name += strspn(name, " ");
    signature->fields[i].name = name;
    name += strcspn(name, ",=");
    signature->fields[i].has_default = *name == '=';
    if (*name == '=') *name++ = '\0';
    if (*name) *name++ = '\0';
  }
  return true;
}

alb_type *alb_copy_signature(alb_loader *loader, const alb_type *shared, const char *names) {
  alb_type *copy = alb_load_array(loader, 1, sizeof *copy);
  if (!copy) return NULL;
  *copy = *shared;
  copy->ffi = NULL;
  if (shared->module != loader->module) copy->thunk = NULL; /* that module may be unloaded first */
  copy->module = loader->module;
  if (!alb_make_signature(loader, copy, shared->target, shared->count)) return NULL;
  for (size_t i = 0; i < copy->count; i++) {
    copy->fields[i].type = shared->fields[i].type;
    copy->fields[i].name = shared->fields[i].name;
  }
  if (!alb_name_params(loader, copy, names)) return NULL;
  return alb_load_push(loader, &loader->module->declared, copy) ? copy : NULL;
}

/* Most functions of a large library are never looked at, so their copies are made on demand.
   With no memory for one, the shared signature serves: only the names are missing. */
const alb_type *alb_function_signature(const alb_function *function) {
  if (!function->params_named || !*function->params_named) return function->signature;
  alb_loader loader = alb_loader_for(function->module, NULL);
  alb_type *copy = alb_copy_signature(&loader, function->signature, function->params_named);
  if (copy) {
    ((alb_function *)function)->signature = copy;
    ((alb_function *)function)->params_named = NULL;
  }
  return function->signature;
}
