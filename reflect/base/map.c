#include "reflect/base/map.h"

typedef struct alb_table_entry {
  const void *first, *second, *value;
} entry;

static entry *entry_for(const alb_table *table, const void *first, const void *second) {
  uint64_t bits = ((uintptr_t)first + 31 * (uintptr_t)second) * UINT64_C(0x9E3779B97F4A7C15);
  for (size_t index = (size_t)(bits >> 32);; index++) {
    entry *found = &table->entries[index & (table->capacity - 1)];
    if (!found->first || (found->first == first && found->second == second)) return found;
  }
}

void *alb_table_find(const alb_table *table, const void *first, const void *second) {
  return table->count ? (void *)entry_for(table, first, second)->value : NULL;
}

static bool grow(const alb_memory *memory, alb_table *table) {
  alb_table grown = {NULL, table->count, table->capacity ? 2 * table->capacity : 64};
  grown.entries = alb_allocate(memory, grown.capacity * sizeof(entry));
  if (!grown.entries) return false;
  for (size_t i = 0; i < table->capacity; i++) {
    const entry *each = &table->entries[i];
    if (each->first) *entry_for(&grown, each->first, each->second) = *each;
  }
  alb_table_free(memory, table);
  *table = grown;
  return true;
}

bool alb_table_put(const alb_memory *memory, alb_table *table, const void *first,
                   const void *second, const void *value) {
  if (2 * table->count >= table->capacity && !grow(memory, table)) return false;
  entry *found = entry_for(table, first, second);
  table->count += !found->first;
  *found = (entry){first, second, value};
  return true;
}

void alb_table_free(const alb_memory *memory, alb_table *table) {
  alb_free(memory, table->entries, table->capacity * sizeof(entry));
  *table = (alb_table){0};
}
