/* Look-up by name and by id, across modules. */
#include <string.h>

#include "reflect/registry/model.h"

/* One search through the modules. `name` is NULL for a search by id. */
typedef struct search {
  const char *what, *name;
  uint64_t id;
  alb_symbol_kind kind;
} search;

static const alb_module *module_named(const alb_registry *registry, const char *name,
                                      size_t length) {
  for (size_t i = 0; i < registry->modules.count; i++) {
    const alb_module *module = registry->modules.items[i];
    if (strncmp(module->name, name, length) == 0 && !module->name[length]) return module;
  }
  return NULL;
}

const alb_module *alb_find_module(const alb_registry *registry, const char *name) {
  return name ? module_named(registry, name, strlen(name)) : NULL;
}

static alb_symbol find_in(const alb_module *module, const search *wanted) {
  bool is_type = wanted->kind == ALB_SYMBOL_TYPE;
  const alb_symbols *symbols = is_type ? &module->type_names : &module->value_names;
  alb_symbol symbol = wanted->name ? alb_symbols_named(symbols, wanted->name, strlen(wanted->name))
                                   : alb_symbols_with_id(symbols, wanted->id);
  bool is_alias = wanted->name && symbol.kind == ALB_SYMBOL_ALIAS;
  return symbol.kind == wanted->kind || is_alias ? symbol : (alb_symbol){0};
}

/* Two modules that reflect one header have the same items, and those are not ambiguous. */
static bool same_item(alb_symbol_kind kind, const void *a, const void *b) {
  if (kind == ALB_SYMBOL_TYPE) return alb_same_type(a, b);
  if (kind == ALB_SYMBOL_FUNCTION) return alb_same_function(a, b);
  const alb_variable *first = a, *second = b;
  if (!first->is_constant || !second->is_constant) return first->address == second->address;
  return alb_same_type(first->field.type, second->field.type) &&
         memcmp(first->address, second->address, first->field.type->size) == 0;
}

static void *not_found(const search *wanted, alb_error *error) {
  if (wanted->name)
    alb_fail(error, ALB_ERROR_NOT_FOUND, "no %s named '%s'", wanted->what, wanted->name);
  else
    alb_fail(error, ALB_ERROR_NOT_FOUND, "no type with id %016llx", (unsigned long long)wanted->id);
  return NULL;
}

static void *find_bare(const alb_registry *registry, const search *wanted, alb_error *error) {
  const alb_module *home = NULL;
  void *found = NULL;
  for (size_t i = 0; i < registry->modules.count; i++) {
    const alb_module *module = registry->modules.items[i];
    alb_symbol symbol = find_in(module, wanted);
    if (!symbol.kind) continue;
    void *item = alb_symbol_item(module, symbol, error);
    if (!item) return NULL;
    if (home && !same_item(wanted->kind, found, item)) {
      const char *name = alb_symbol_name(module, symbol);
      alb_fail(error, ALB_ERROR_AMBIGUOUS, "%s '%s' is ambiguous: say '%s.%s' or '%s.%s'",
               wanted->what, name, home->name, name, module->name, name);
      return NULL;
    }
    if (home) continue;
    home = module;
    found = item;
  }
  if (!home) return not_found(wanted, error);
  return wanted->kind == ALB_SYMBOL_TYPE ? (void *)alb_completed(found) : found;
}

/* A bare name may have a dot too (`Owner.field`), so a module's name is only tried first. */
static void *find_named(const alb_registry *registry, search wanted, alb_error *error) {
  if (!wanted.name) wanted.name = "";
  const char *dot = strchr(wanted.name, '.');
  const alb_module *module =
      dot ? module_named(registry, wanted.name, (size_t)(dot - wanted.name)) : NULL;
  if (module) {
    alb_symbol symbol = find_in(module, &(search){.name = dot + 1, .kind = wanted.kind});
    if (symbol.kind) return alb_symbol_item(module, symbol, error);
  }
  return find_bare(registry, &wanted, error);
}

const alb_type *alb_find_type(const alb_registry *registry, const char *name, alb_error *error) {
  const alb_type *builtin = name ? alb_builtin_named(name, strlen(name)) : NULL;
  if (builtin) return builtin;
  return find_named(registry, (search){"type", name, 0, ALB_SYMBOL_TYPE}, error);
}

const alb_type *alb_find_type_id(const alb_registry *registry, uint64_t id, alb_error *error) {
  const alb_type *builtin = alb_builtin_with_id(id);
  if (builtin) return builtin;
  return find_bare(registry, &(search){"type", NULL, id, ALB_SYMBOL_TYPE}, error);
}

const alb_function *alb_find_function(const alb_registry *registry, const char *name,
                                      alb_error *error) {
  return find_named(registry, (search){"function", name, 0, ALB_SYMBOL_FUNCTION}, error);
}

const alb_variable *alb_find_variable(const alb_registry *registry, const char *name,
                                      alb_error *error) {
  return find_named(registry, (search){"variable", name, 0, ALB_SYMBOL_VARIABLE}, error);
}

const alb_field *alb_find_field(const alb_type *type, const char *name) {
  for (; type && name; type = type->base)
    for (size_t i = 0; type->fields && i < type->count; i++)
      if (strcmp(type->fields[i].name, name) == 0) return &type->fields[i];
  return NULL;
}
