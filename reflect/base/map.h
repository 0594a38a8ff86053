/* A hash table from two addresses to a third. */
#ifndef ALBEDO_REFLECT_BASE_MAP_H
#define ALBEDO_REFLECT_BASE_MAP_H

#include "reflect/base/memory.h"

typedef struct alb_table {
  struct alb_table_entry *entries;
  size_t count, capacity;
} alb_table;

/* `first` and `value` are never NULL, so NULL means that there is no entry. */
void *alb_table_find(const alb_table *table, const void *first, const void *second);
bool alb_table_put(const alb_memory *memory, alb_table *table, const void *first,
                   const void *second, const void *value);
void alb_table_free(const alb_memory *memory, alb_table *table);

#endif
