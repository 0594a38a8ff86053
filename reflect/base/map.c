#include "reflect/base/map.h"

#define XXH_INLINE_ALL /* loading a library for it would take longer than hashing all of SDL2 */
#include <xxhash.h>

#include "reflect/base/compiler.h"

typedef struct alb_map_entry {
  const void *key, *value;
  uint64_t more;
} entry;

uint64_t alb_hash(const char *bytes, size_t length) { return XXH3_64bits(bytes, length); }

static ALB_INLINE entry *entry_for(const alb_map *map, const void *key, uint64_t more) {
  for (size_t index = alb_spread(key, more), step = 1;; index += step++) {
    entry *found = &map->entries[index & (map->capacity - 1)];
    if (!found->key || (found->key == key && found->more == more)) return found;
  }
}

void *alb_map_find(const alb_map *map, const void *key, uint64_t more) {
  return map->count ? (void *)entry_for(map, key, more)->value : NULL;
}

static bool grow(const alb_memory *memory, alb_map *map) {
  alb_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 32};
  grown.entries = alb_allocate(memory, grown.capacity * sizeof(entry));
  if (!grown.entries) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    const entry *each = &map->entries[i];
    if (each->key) *entry_for(&grown, each->key, each->more) = *each;
  }
  alb_map_free(memory, map);
  *map = grown;
  return true;
}

bool alb_map_put(const alb_memory *memory, alb_map *map, const void *key, uint64_t more,
                 const void *value) {
  ALB_ASSERT(key);
  if (2 * map->count >= map->capacity && !grow(memory, map)) return false;
  entry *found = entry_for(map, key, more);
  map->count += !found->key;
  *found = (entry){key, value, more};
  return true;
}

void alb_map_free(const alb_memory *memory, alb_map *map) {
  alb_free(memory, map->entries, map->capacity * sizeof(entry));
  *map = (alb_map){0};
}
