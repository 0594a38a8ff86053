/* A module's names, in a hash table keyed by their XXH3-64. A slot holds only a place in one of the
   module's lists, where the entry may still be waiting to be loaded. */
#ifndef ALBEDO_REFLECT_REGISTRY_SYMBOLS_H
#define ALBEDO_REFLECT_REGISTRY_SYMBOLS_H

#include "reflect/base/map.h"

enum { ALB_MAX_ENTRIES = 1 << 24 }; /* of one kind in a module, and of enumerators in an enum */

typedef enum alb_symbol_kind {
  ALB_SYMBOL_NONE,
  ALB_SYMBOL_TYPE,
  ALB_SYMBOL_ALIAS,
  ALB_SYMBOL_FUNCTION,
  ALB_SYMBOL_VARIABLE,
  ALB_SYMBOL_ENUMERATOR
} alb_symbol_kind;

typedef struct alb_symbol {
  unsigned index : 24; /* in the module's list for this kind */
  unsigned check : 8;  /* some of its id, which spares most looks at other names */
  unsigned member : 24;
  unsigned kind : 8;
} alb_symbol;

typedef struct alb_symbols {
  const alb_module *module;
  alb_symbol *slots;
  size_t count, capacity;
} alb_symbols;

/* After this succeeds, adding that many symbols cannot fail. */
bool alb_symbols_reserve(alb_symbols *symbols, size_t more);
void alb_symbols_add(alb_symbols *symbols, uint64_t id, alb_symbol symbol);
void alb_symbols_free(alb_symbols *symbols);

/* Both give a symbol of kind ALB_SYMBOL_NONE if there is none. */
alb_symbol alb_symbols_with_id(const alb_symbols *symbols, uint64_t id);
alb_symbol alb_symbols_named(const alb_symbols *symbols, const char *name, size_t length);

/* Until the symbol's item is loaded this is the descriptor's text, which an unload takes away. */
const char *alb_symbol_name(const alb_module *module, alb_symbol symbol);

int64_t alb_symbol_value(const alb_module *module, alb_symbol enumerator); /* loads nothing */

/* Gives its alb_type, alb_function, alb_variable or alb_field, and loads that if it waits. Gives
   NULL if memory runs out. */
void *alb_symbol_item(const alb_module *module, alb_symbol symbol, alb_error *error);

#endif
