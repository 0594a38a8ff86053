/* Hashing, and the library's one hash map. */
#ifndef ALBEDO_REFLECT_BASE_MAP_H
#define ALBEDO_REFLECT_BASE_MAP_H

#include "reflect/base/memory.h"

/* XXH3-64. Saved files hold its results, so it can never change. */
uint64_t alb_hash(const char *bytes, size_t length);

/* Hashes a key of the map. Neighbouring addresses get neighbouring slots, because a graph is mostly
   walked in the order of its allocation. Probe with a growing step to get out of such a run. */
static inline size_t alb_spread(const void *key, uint64_t more) {
  uint64_t far = ((uintptr_t)key >> 12 ^ more) * UINT64_C(0x9E3779B97F4A7C15);
  return (size_t)(far >> 32) + ((uintptr_t)key >> 4 & 0xFF);
}

/* Maps an address and one more word to a pointer. A zeroed map is empty. */
typedef struct alb_map {
  struct alb_map_entry *entries;
  size_t count, capacity;
} alb_map;

/* Returns NULL if there is no such entry. */
void *alb_map_find(const alb_map *map, const void *key, uint64_t more);

/* Adds or replaces an entry, whose `key` must not be NULL. Returns false if memory runs out. */
bool alb_map_put(const alb_memory *memory, alb_map *map, const void *key, uint64_t more,
                 const void *value);
void alb_map_free(const alb_memory *memory, alb_map *map);

#endif
