/* Making a registry, and listening to it. reflect/object/unload.c destroys it. */
#include "reflect/registry/model.h"

alb_registry *alb_registry_create(alb_allocator allocator, void *context) {
  alb_memory memory = alb_memory_from(allocator, context);
  alb_registry *registry = alb_allocate(&memory, sizeof *registry);
  if (registry) *registry = (alb_registry){.memory = memory, .holders = 1};
  return registry;
}

void alb_registry_hold(alb_registry *registry) { registry->holders++; }

void alb_module_free(alb_module *module) {
  const alb_memory *memory = &module->registry->memory;
  alb_list_free(memory, &module->declared);
  alb_list_free(memory, &module->types);
  alb_list_free(memory, &module->aliases);
  alb_list_free(memory, &module->enums);
  alb_list_free(memory, &module->functions);
  alb_list_free(memory, &module->variables);
  alb_symbols_free(&module->type_names);
  alb_symbols_free(&module->value_names);
  alb_arena_free(&module->arena);
  alb_free(memory, module, sizeof *module);
}

void alb_listen(alb_registry *registry, alb_listener *listener) {
  listener->next = registry->listeners;
  registry->listeners = listener;
}

void alb_stop_listening(alb_registry *registry, alb_listener *listener) {
  alb_listener **link = &registry->listeners;
  while (*link && *link != listener) link = &(*link)->next;
  if (*link) *link = listener->next;
}
