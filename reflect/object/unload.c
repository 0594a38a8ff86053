/* Unloading a module and destroying a registry. Both end live objects, so they belong here. */
#include "reflect/object/factory.h"
#include "reflect/object/ffi.h"
#include "reflect/object/identity.h"
#include "reflect/object/mapped.h"
#include "reflect/object/roots.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/weak.h"
#include "reflect/registry/deferred.h"

void alb_registry_destroy(alb_registry *registry) {
  if (!registry || --registry->holders) return;
  ALB_ASSERT(!registry->listeners && !registry->reloaders); /* each of those holds the registry */
  alb_memory memory = registry->memory;
  alb_release_mappings(registry);
  alb_invalidate_range(registry, NULL, SIZE_MAX); /* frees the records of who owns whom */
  alb_free_masters(registry);
  alb_forget_roots(registry);
  alb_forget_weak(registry);
  alb_forget_created(registry);
  alb_forget_side_blocks(registry);
  alb_closures_free(registry);
  for (size_t i = 0; i < registry->everyone.count; i++)
    alb_module_free(registry->everyone.items[i]);
  alb_list_free(&memory, &registry->everyone);
  alb_list_free(&memory, &registry->modules);
  alb_free(&memory, registry, sizeof *registry);
}

/* A global's address is in the module's code, and so gone with it. */
static void withdraw_variable(alb_registry *registry, alb_variable *variable) {
  variable->field.doc = "";
  if (variable->is_constant || !variable->address) return;
  size_t size = variable->field.type->size;
  alb_invalidate_range(registry, variable->address, size ? size : 1);
  variable->address = NULL;
}

alb_status alb_unload(alb_registry *registry, const char *name, alb_error *error) {
  alb_module *module = (alb_module *)alb_find_module(registry, name);
  if (!module) return alb_fail(error, ALB_ERROR_NOT_FOUND, "no module '%s'", name ? name : "");
  if (--module->loads) return ALB_OK;
  alb_list_remove(&registry->modules, module);
  alb_drop_waiting(module);
  alb_forget_lent_docs(module);
  for (size_t i = 0; i < module->functions.count; i++) {
    alb_function *function = module->functions.items[i];
    function->address = NULL;
    function->doc = "";
  }
  for (size_t i = 0; i < module->variables.count; i++)
    withdraw_variable(registry, module->variables.items[i]);
  alb_refresh(registry);
  return ALB_OK;
}
