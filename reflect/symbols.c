#include "reflect/symbols.h"

#include <string.h>
#include <xxhash.h>

uint64_t alb_hash(const char *name, size_t length) { return XXH3_64bits(name, length); }

/* The slot that has this id, or the free one where it would go. */
static alb_symbol *slot_for(const alb_symbols *symbols, uint64_t id) {
  size_t mask = symbols->capacity - 1;
  size_t index = (size_t)id & mask;
  while (symbols->slots[index].name && symbols->slots[index].id != id) index = (index + 1) & mask;
  return &symbols->slots[index];
}

void alb_symbols_add(alb_symbols *symbols, alb_symbol symbol) {
  *slot_for(symbols, symbol.id) = symbol;
  symbols->count++;
}

bool alb_symbols_reserve(const alb_memory *memory, alb_symbols *symbols, size_t more) {
  size_t needed = (symbols->count + more) * 4 / 3 + 1;
  if (needed <= symbols->capacity) return true;
  alb_symbols grown = {.capacity = 8};
  while (grown.capacity < needed) grown.capacity *= 2;
  grown.slots = alb_allocate(memory, grown.capacity * sizeof(alb_symbol));
  if (!grown.slots) return false;
  for (size_t i = 0; i < symbols->capacity; i++)
    if (symbols->slots[i].name) alb_symbols_add(&grown, symbols->slots[i]);
  alb_symbols_free(memory, symbols);
  *symbols = grown;
  return true;
}

void alb_symbols_free(const alb_memory *memory, alb_symbols *symbols) {
  alb_free(memory, symbols->slots, symbols->capacity * sizeof(alb_symbol));
  *symbols = (alb_symbols){0};
}

alb_symbol *alb_symbols_with_id(const alb_symbols *symbols, uint64_t id) {
  if (!symbols->capacity) return NULL;
  alb_symbol *symbol = slot_for(symbols, id);
  return symbol->name ? symbol : NULL;
}

alb_symbol *alb_symbols_named(const alb_symbols *symbols, const char *name, size_t length) {
  alb_symbol *symbol = alb_symbols_with_id(symbols, alb_hash(name, length));
  if (!symbol || strlen(symbol->name) != length) return NULL;
  return memcmp(symbol->name, name, length) == 0 ? symbol : NULL;
}
