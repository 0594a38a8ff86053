#include "reflect/registry/symbols.h"

#include <string.h>

#include "reflect/registry/deferred.h"

static uint64_t id_of(const alb_symbols *symbols, alb_symbol symbol) {
  const char *name = alb_symbol_name(symbols->module, symbol);
  return alb_hash(name, strlen(name));
}

static unsigned check_of(uint64_t id) { return (unsigned)(id >> 56); }

void alb_symbols_add(alb_symbols *symbols, uint64_t id, alb_symbol symbol) {
  size_t mask = symbols->capacity - 1, index = (size_t)id & mask;
  while (symbols->slots[index].kind) index = (index + 1) & mask;
  symbol.check = check_of(id);
  symbols->slots[index] = symbol;
  symbols->count++;
}

bool alb_symbols_reserve(alb_symbols *symbols, size_t more) {
  size_t needed = (symbols->count + more) * 4 / 3 + 1;
  if (needed <= symbols->capacity) return true;
  alb_symbols grown = {.module = symbols->module, .capacity = 8};
  while (grown.capacity < needed) grown.capacity *= 2;
  grown.slots = alb_allocate(&grown.module->registry->memory, grown.capacity * sizeof(alb_symbol));
  if (!grown.slots) return false;
  for (size_t i = 0; i < symbols->capacity; i++) {
    alb_symbol symbol = symbols->slots[i];
    if (symbol.kind) alb_symbols_add(&grown, id_of(symbols, symbol), symbol);
  }
  alb_symbols_free(symbols);
  *symbols = grown;
  return true;
}

void alb_symbols_free(alb_symbols *symbols) {
  const alb_module *module = symbols->module;
  alb_free(&module->registry->memory, symbols->slots, symbols->capacity * sizeof(alb_symbol));
  *symbols = (alb_symbols){.module = module};
}

alb_symbol alb_symbols_with_id(const alb_symbols *symbols, uint64_t id) {
  if (!symbols->capacity) return (alb_symbol){0};
  size_t mask = symbols->capacity - 1;
  for (size_t index = (size_t)id & mask;; index = (index + 1) & mask) {
    alb_symbol symbol = symbols->slots[index];
    if (!symbol.kind || (symbol.check == check_of(id) && id_of(symbols, symbol) == id))
      return symbol;
  }
}

alb_symbol alb_symbols_named(const alb_symbols *symbols, const char *name, size_t length) {
  alb_symbol symbol = alb_symbols_with_id(symbols, alb_hash(name, length));
  if (!symbol.kind) return symbol;
  const char *found = alb_symbol_name(symbols->module, symbol);
  return strlen(found) == length && memcmp(found, name, length) == 0 ? symbol : (alb_symbol){0};
}

const char *alb_symbol_name(const alb_module *module, alb_symbol symbol) {
  size_t index = symbol.index;
  switch (symbol.kind) {
  case ALB_SYMBOL_TYPE: return ((const alb_type *)module->types.items[index])->name;
  case ALB_SYMBOL_ALIAS: return ((const alb_alias *)module->aliases.items[index])->name;
  case ALB_SYMBOL_FUNCTION: {
    const alb_function *function = module->functions.items[index];
    return function ? function->name : module->descriptor->functions[index].name;
  }
  case ALB_SYMBOL_VARIABLE: {
    const alb_variable *variable = module->variables.items[index];
    return variable ? variable->field.name : module->descriptor->variables[index].name;
  }
  default: {
    const alb_type *type = module->enums.items[index];
    return type->waiting ? type->waiting->enumerators[symbol.member].name
                         : alb_qualified_name(&type->fields[symbol.member]);
  }
  }
}

int64_t alb_symbol_value(const alb_module *module, alb_symbol enumerator) {
  const alb_type *type = module->enums.items[enumerator.index];
  return type->waiting ? type->waiting->enumerators[enumerator.member].value
                       : type->fields[enumerator.member].value;
}

void *alb_symbol_item(const alb_module *module, alb_symbol symbol, alb_error *error) {
  size_t index = symbol.index;
  switch (symbol.kind) {
  case ALB_SYMBOL_TYPE: return alb_require_type(module->types.items[index], error);
  case ALB_SYMBOL_ALIAS: return alb_require_alias(module, index, error);
  case ALB_SYMBOL_FUNCTION: return alb_require_function(module, index, error);
  case ALB_SYMBOL_VARIABLE: return alb_require_variable(module, index, error);
  default: {
    alb_type *type = alb_require_type(module->enums.items[index], error);
    return type ? &type->fields[symbol.member] : NULL;
  }
  }
}
