/* Lists that are kept in order, so that a search need not read all of them. */
#ifndef ALBEDO_BIND_MODS_SORTED_H
#define ALBEDO_BIND_MODS_SORTED_H

#include <string.h>

#include "reflect/base/memory.h"

typedef int (*key_order)(const void *key, const void *item);

/* The index of the first item that is not before the key. */
static inline size_t alb_sorted_place(const alb_list *list, const void *key, key_order compare) {
  size_t low = 0, high = list->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare(key, list->items[middle]) > 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static inline void *alb_find_sorted(const alb_list *list, const void *key, key_order compare) {
  void *item = alb_list_at(list, alb_sorted_place(list, key, compare));
  return item && compare(key, item) == 0 ? item : NULL;
}

/* The list must have room for it. */
static inline void alb_insert_at(alb_list *list, size_t index, void *item) {
  memmove(list->items + index + 1, list->items + index, (list->count++ - index) * sizeof item);
  list->items[index] = item;
}

#endif
