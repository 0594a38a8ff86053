/* Registers modules: the order of the steps, and what all of them share. */
#include "reflect/registry/load/load.h"

#include <string.h>

#include "reflect/os/lookup.h"
#include "reflect/registry/deferred.h"

typedef bool (*part_step)(alb_loader *loader);

void alb_at(alb_loader *loader, const char *owner, const char *item) {
  loader->owner = owner ? owner : "";
  loader->item = item ? item : "";
}

bool alb_reject(alb_loader *loader, const char *format, ...) {
  char cause[512];
  ALB_FORMAT(cause, format);
  const char *owner = loader->owner, *item = loader->item;
  if (loader->module == loader->registry->spelled)
    alb_fail(loader->error, ALB_ERROR_DESCRIPTOR, "%s", cause);
  else
    alb_fail(loader->error, ALB_ERROR_DESCRIPTOR, "module '%s': %s%s%s%s%s", loader->module->name,
             owner, *owner && *item ? "." : "", item, *owner || *item ? ": " : "", cause);
  return false;
}

static bool allocated(alb_loader *loader, bool succeeded) {
  if (!succeeded) alb_out_of_memory(loader->error);
  return succeeded;
}

void *alb_load_array(alb_loader *loader, size_t count, size_t size) {
  void *array = alb_arena_array(loader->arena, count, size);
  return allocated(loader, array) ? array : NULL;
}

void *alb_load_handle(alb_loader *loader, size_t size) {
  alb_module *store = loader->module->handle_store;
  void *handle = alb_arena_array(store ? &store->arena : loader->arena, 1, size);
  return allocated(loader, handle) ? handle : NULL;
}

const char *alb_load_text(alb_loader *loader, const char *text) {
  if (!text || !*text) return "";
  const char *copy = alb_arena_text(loader->arena, text, strlen(text));
  return allocated(loader, copy) ? copy : NULL;
}

const char *alb_load_name(alb_loader *loader, const char *name) {
  if (name && *name) return alb_load_text(loader, name);
  alb_reject(loader, "an entry has no name");
  return NULL;
}

bool alb_load_push(alb_loader *loader, alb_list *list, void *item) {
  return allocated(loader, alb_list_push(&loader->registry->memory, list, item));
}

static bool check_part(alb_loader *loader, const alb_module_desc *desc, bool is_root) {
  if (desc->version == 0 || desc->version > ALB_DESCRIPTOR_VERSION) {
    alb_reject(loader, "its descriptor has version %u, but this Albedo reads 1 to %d",
               (unsigned)desc->version, ALB_DESCRIPTOR_VERSION);
    loader->error->status = ALB_ERROR_VERSION;
    return false;
  }
  if (desc->build_id && !alb_is_build_loaded(desc->build_id))
    return alb_reject(loader,
                      "%s has changed since the module was made from its debug information, "
                      "so make the module again",
                      desc->library ? desc->library : "its library");
  if (!is_root && desc->part_count) return alb_reject(loader, "a part has parts of its own");
  if ((desc->type_count && !desc->types) || (desc->function_count && !desc->functions) ||
      (desc->spelled_function_count && !desc->spelled_functions) ||
      (desc->variable_count && !desc->variables) || (desc->part_count && !desc->parts))
    return alb_reject(loader, "a list has a count but no entries");
  return true;
}

/* Sizes a module's tables in advance, so that they are made once and have no spare room. */
static bool make_room(alb_loader *loader, const alb_module_desc *desc) {
  const alb_memory *memory = &loader->registry->memory;
  alb_module *module = loader->module;
  size_t types = 0, values = desc->function_count + desc->variable_count;
  for (size_t i = 0; i < desc->type_count; i++) {
    const alb_type_desc *type = &desc->types[i];
    types += type->name != NULL;
    if (type->kind == ALB_KIND_ENUM && type->enumerators) values += type->count;
  }
  return allocated(loader, alb_symbols_reserve(&module->type_names, types) &&
                               alb_symbols_reserve(&module->value_names, values) &&
                               alb_list_reserve(memory, &module->functions, desc->function_count) &&
                               alb_list_reserve(memory, &module->variables, desc->variable_count));
}

static bool load_parts(alb_loader *loader, const alb_module_desc *desc) {
  static const part_step steps[] = {alb_declare_types, alb_declare_classes, alb_declare_aliases,
                                    alb_define_types, alb_load_values};
  desc = alb_upgrade(loader, desc);
  if (!desc || !check_part(loader, desc, true)) return false;
  loader->module->descriptor = desc = alb_unpack_descriptor(loader, desc);
  if (!desc || !make_room(loader, desc)) return false;
  size_t count = 1 + desc->part_count;
  alb_part *parts = alb_load_array(loader, count, sizeof *parts);
  if (!parts) return false;
  if (desc->flags & ALB_MODULE_LASTING) loader->module->lasting = parts;
  for (size_t i = 0; i < count; i++) {
    if (i && !desc->parts[i - 1]) return alb_reject(loader, "a part is NULL");
    parts[i].desc = i ? alb_upgrade(loader, desc->parts[i - 1]) : desc;
    if (i && !(parts[i].desc && check_part(loader, parts[i].desc, false))) return false;
  }
  for (size_t step = 0; step < sizeof steps / sizeof *steps; step++)
    for (loader->part = parts; loader->part < parts + count; loader->part++)
      if (!steps[step](loader)) return false;
  return true;
}

/* Measures and links the types declared from `first` on. Linking may declare more. */
static bool link_types(alb_loader *loader, size_t first) {
  const alb_list *declared = &loader->module->declared;
  /* Records go first. A field's size may give its array's count, and messages can name the
     record. */
  for (size_t i = first; i < declared->count; i++) {
    alb_type *type = declared->items[i];
    if (alb_is_record(type) && !(alb_measure(loader, type) && alb_link_record(loader, type)))
      return false;
  }
  for (size_t i = first; i < declared->count; i++)
    if (!alb_measure(loader, declared->items[i])) return false;
  for (size_t i = first; i < declared->count; i++) {
    alb_type *type = declared->items[i];
    if (type->kind == ALB_KIND_FUNCTION && !alb_link_signature(loader, type)) return false;
    if (type->is_handle && !alb_link_handle(loader, type)) return false;
  }
  return true;
}

static bool is_module_name(const char *name) { return name && *name && !strchr(name, '.'); }

/* Makes a module that the registry has room for, but does not yet list. */
static alb_module *start_module(alb_registry *registry, const char *name) {
  const alb_memory *memory = &registry->memory;
  if (!alb_list_reserve(memory, &registry->modules, 1)) return NULL;
  if (!alb_list_reserve(memory, &registry->everyone, 1)) return NULL;
  alb_module *module = alb_allocate(memory, sizeof *module);
  if (!module) return NULL;
  *module = (alb_module){.registry = registry, .loads = 1, .arena = {.memory = memory}};
  module->type_names.module = module->value_names.module = module;
  module->name = alb_arena_text(&module->arena, name, strlen(name));
  if (module->name) return module;
  alb_module_free(module);
  return NULL;
}

static alb_status finish_module(alb_module *module, bool loaded, const alb_error *error) {
  alb_registry *registry = module->registry;
  if (!loaded) {
    alb_module_free(module);
    return error->status;
  }
  alb_list_push(&registry->memory, &registry->modules, module);
  alb_list_push(&registry->memory, &registry->everyone, module);
  alb_refresh(registry);
  return ALB_OK;
}

static alb_status register_module(alb_registry *registry, const alb_module_desc *desc,
                                  alb_module *store, alb_error *error) {
  if (!desc || !is_module_name(desc->name))
    return alb_fail(error, ALB_ERROR_DESCRIPTOR, "a module needs a name, with no dot in it");
  alb_module *module = (alb_module *)alb_find_module(registry, desc->name);
  if (module && module->given != desc)
    return alb_fail(error, ALB_ERROR_DUPLICATE, "another module is named '%s'", desc->name);
  if (module) {
    module->loads++;
    return ALB_OK;
  }
  module = start_module(registry, desc->name);
  if (!module) return alb_out_of_memory(error);
  module->given = desc;
  module->handle_store = store;
  if (store) module->name = store->name;
  alb_loader loader = alb_loader_for(module, error);
  bool loaded = load_parts(&loader, desc) && link_types(&loader, 0) && alb_unify(&loader);
  return finish_module(module, loaded, error);
}

alb_status alb_register(alb_registry *registry, const alb_module_desc *desc, alb_error *error) {
  alb_error unread;
  return register_module(registry, desc, NULL, error ? error : &unread);
}

alb_status alb_register_replaceable(alb_registry *registry, const alb_module_desc *desc,
                                    alb_error *error) {
  alb_module *store = start_module(registry, desc->name);
  if (!store) return alb_out_of_memory(error);
  store->loads = 0;
  store->replaced = true;
  alb_list_push(&registry->memory, &registry->everyone, store);
  if (register_module(registry, desc, store, error) == ALB_OK) return ALB_OK;
  alb_list_remove(&registry->everyone, store);
  alb_module_free(store);
  return error->status;
}

/* Starts an addition to a module that may be in use. A failure must leave the module as it was. */
static size_t start_addition(alb_loader *loader, alb_module *module, alb_arena *arena,
                             alb_error *error) {
  arena->memory = module->arena.memory;
  *loader = (alb_loader){module->registry, module, arena, error, NULL, "", "", true};
  return module->declared.count;
}

static bool finish_addition(alb_loader *loader, size_t declared, bool succeeded) {
  if (succeeded) {
    alb_arena_absorb(&loader->module->arena, loader->arena);
  } else {
    loader->module->declared.count = declared;
    alb_arena_free(loader->arena);
  }
  return succeeded;
}

static bool add_function(alb_module *module, const alb_function_desc *desc, const char *signature,
                         alb_error *error) {
  /* Aliases are loaded first, or a failure would take back the types that they had loaded. */
  if (!alb_require_aliases(module, error)) return false;
  alb_loader loader;
  size_t declared = start_addition(&loader, module, &(alb_arena){0}, error);
  alb_function *function = alb_load_function(&loader, desc, signature, NULL);
  bool added = function && link_types(&loader, declared) &&
               alb_load_entry(&loader, function->name, ALB_SYMBOL_FUNCTION, function);
  return finish_addition(&loader, declared, added);
}

alb_status alb_register_function(alb_registry *registry, const char *module_name, const char *name,
                                 const char *signature, alb_address address, alb_error *error) {
  alb_error unread;
  if (!error) error = &unread;
  if (!is_module_name(module_name) || !name || !signature || !address)
    return alb_fail(error, ALB_ERROR_ARGUMENT,
                    "a function needs a module's name with no dot, a name, a signature and an "
                    "address");
  alb_function_desc desc = {.name = name, .address = address};
  alb_module *module = (alb_module *)alb_find_module(registry, module_name);
  if (module) {
    if (!add_function(module, &desc, signature, error)) return error->status;
    alb_refresh(registry);
    return ALB_OK;
  }
  module = start_module(registry, module_name);
  if (!module) return alb_out_of_memory(error);
  return finish_module(module, add_function(module, &desc, signature, error), error);
}

const alb_type *alb_spelled_type(alb_registry *registry, const char *text, bool *is_const,
                                 alb_error *error) {
  if (!registry->spelled) {
    registry->spelled = start_module(registry, "");
    if (!registry->spelled) {
      alb_out_of_memory(error);
      return NULL;
    }
    alb_list_push(&registry->memory, &registry->everyone, registry->spelled);
  }
  alb_loader loader;
  size_t declared = start_addition(&loader, registry->spelled, &(alb_arena){0}, error);
  alb_type_use use = alb_parse_type(&loader, text);
  alb_type *type = use.type;
  *is_const = use.is_const;
  if (!finish_addition(&loader, declared, type && link_types(&loader, declared))) return NULL;
  alb_find_traits(registry->spelled, declared);
  return type;
}
