/* A module's names, in a hash table keyed by their XXH3-64. */
#ifndef ALBEDO_REFLECT_SYMBOLS_H
#define ALBEDO_REFLECT_SYMBOLS_H

#include "reflect/memory.h"

typedef enum alb_symbol_kind {
  ALB_SYMBOL_TYPE,
  ALB_SYMBOL_ALIAS,
  ALB_SYMBOL_FUNCTION,
  ALB_SYMBOL_VARIABLE,
  ALB_SYMBOL_ENUMERATOR
} alb_symbol_kind;

typedef struct alb_symbol {
  uint64_t id;
  const char *name; /* NULL in a free slot */
  void *item;
  alb_symbol_kind kind;
} alb_symbol;

typedef struct alb_symbols {
  alb_symbol *slots;
  size_t count, capacity;
} alb_symbols;

uint64_t alb_hash(const char *name, size_t length);

/* After it succeeds, there is room to add that many. */
bool alb_symbols_reserve(const alb_memory *memory, alb_symbols *symbols, size_t more);
void alb_symbols_add(alb_symbols *symbols, alb_symbol symbol);
void alb_symbols_free(const alb_memory *memory, alb_symbols *symbols);

alb_symbol *alb_symbols_with_id(const alb_symbols *symbols, uint64_t id);
alb_symbol *alb_symbols_named(const alb_symbols *symbols, const char *name, size_t length);

#endif
