/* Lists a module's entries under their names, and refuses a name that is taken. */
#include <string.h>

#include "reflect/registry/load/load.h"

static bool reject_clash(alb_loader *loader, const char *name, const char *other) {
  alb_at(loader, NULL, NULL);
  if (strcmp(name, other) == 0)
    alb_reject(loader, "'%s' is described twice", name);
  else
    alb_reject(loader, "the names '%s' and '%s' have the same id: rename one", name, other);
  loader->error->status = ALB_ERROR_DUPLICATE;
  return false;
}

/* Ids are looked up across modules, so one id must mean one name in all of them. */
static bool check_type_id(alb_loader *loader, const char *name, uint64_t id) {
  const alb_list *modules = &loader->registry->modules;
  for (size_t i = 0; i < modules->count; i++) {
    const alb_module *module = modules->items[i];
    alb_symbol symbol = alb_symbols_with_id(&module->type_names, id);
    const char *other = symbol.kind ? alb_symbol_name(module, symbol) : name;
    if (strcmp(other, name) != 0) return reject_clash(loader, name, other);
  }
  return true;
}

static bool add_symbol(alb_loader *loader, const char *name, alb_symbol symbol) {
  bool is_type = symbol.kind == ALB_SYMBOL_TYPE || symbol.kind == ALB_SYMBOL_ALIAS;
  alb_symbols *symbols = is_type ? &loader->module->type_names : &loader->module->value_names;
  uint64_t id = alb_hash(name, strlen(name));
  alb_symbol other = alb_symbols_with_id(symbols, id);
  if (other.kind && strcmp(name, alb_symbol_name(loader->module, other)) == 0 &&
      alb_add_overload(loader, other, symbol))
    return true;
  if (other.kind) return reject_clash(loader, name, alb_symbol_name(loader->module, other));
  if (is_type && !check_type_id(loader, name, id)) return false;
  if (!alb_symbols_reserve(symbols, 1)) return !alb_out_of_memory(loader->error);
  alb_symbols_add(symbols, id, symbol);
  return true;
}

static bool check_count(alb_loader *loader, size_t count) {
  return count <= ALB_MAX_ENTRIES ||
         alb_reject(loader, "it passes the limit of %d entries of one kind", ALB_MAX_ENTRIES);
}

static alb_list *list_for(alb_module *module, alb_symbol_kind kind) {
  switch (kind) {
  case ALB_SYMBOL_TYPE: return &module->types;
  case ALB_SYMBOL_ALIAS: return &module->aliases;
  case ALB_SYMBOL_FUNCTION: return &module->functions;
  default: return &module->variables;
  }
}

bool alb_load_entry(alb_loader *loader, const char *name, alb_symbol_kind kind, void *item) {
  alb_list *list = list_for(loader->module, kind);
  alb_symbol symbol = {.index = (unsigned)list->count, .kind = kind};
  if (!check_count(loader, list->count + 1) || !alb_load_push(loader, list, item)) return false;
  if (add_symbol(loader, name, symbol)) return true;
  list->count--;
  return false;
}

bool alb_list_enumerators(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_list *enums = &loader->module->enums;
  alb_symbol symbol = {.index = (unsigned)enums->count, .kind = ALB_SYMBOL_ENUMERATOR};
  if (!check_count(loader, desc->count) || !alb_load_push(loader, enums, type)) return false;
  for (unsigned i = 0; i < desc->count; i++) {
    symbol.member = i;
    if (!add_symbol(loader, desc->enumerators[i].name, symbol)) return false;
  }
  return true;
}
