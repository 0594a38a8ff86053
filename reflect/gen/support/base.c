#include "reflect/gen/support/base.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/support/text.h"

/* Blocks are chained so that a leak checker sees them as reachable. */
typedef union Block {
  union Block *previous;
  max_align_t alignment;
} Block;

static Block *volatile last_block;
static Map complaints;

void *allocate(size_t size) {
  Block *block = calloc(1, sizeof(Block) + size);
  if (!block) die(EXIT_FAILURE, "out of memory");
  block->previous = last_block;
  last_block = block;
  return block + 1;
}

void list_add(List *list, const void *item) {
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 4;
    void **items = allocate(list->capacity * sizeof(void *));
    for (size_t i = 0; i < list->count; i++) items[i] = list->items[i];
    list->items = items;
  }
  list->items[list->count++] = (void *)item;
}

void list_extend(List *list, const List *more) {
  for (size_t i = 0; i < more->count; i++) list_add(list, more->items[i]);
}

void *list_at(const List *list, size_t index) {
  return index < list->count ? list->items[index] : NULL;
}

struct MapSlot {
  const char *key;
  const void *value;
};

static struct MapSlot *find_slot(const Map *map, const char *key) {
  uint32_t hash = 2166136261U; /* FNV-1a */
  for (const char *c = key; *c; c++) hash = (hash ^ (unsigned char)*c) * 16777619U;
  for (size_t i = hash;; i++) {
    struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
    if (!slot->key || equal(slot->key, key)) return slot;
  }
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 8;
  map->slots = allocate(map->capacity * sizeof(struct MapSlot));
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].key) *find_slot(map, old.slots[i].key) = old.slots[i];
}

void *map_get(const Map *map, const char *key) {
  return map->count ? (void *)find_slot(map, key)->value : NULL;
}

void map_set(Map *map, const char *key, const void *value) {
  if (2 * map->count >= map->capacity) grow(map);
  struct MapSlot *slot = find_slot(map, key);
  if (!slot->key) map->count++;
  *slot = (struct MapSlot){key, value};
}

bool map_add(Map *set, const char *key) {
  if (map_get(set, key)) return false;
  map_set(set, key, key);
  return true;
}

void die(int status, const char *message, ...) {
  va_list arguments;
  va_start(arguments, message);
  fputs("albedo: ", stderr);
  vfprintf(stderr, message, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(status);
}

void complain(const char *file, unsigned line, const char *message) {
  const char *text =
      file ? format("%s:%u: error: %s", file, line, message) : format("albedo: error: %s", message);
  if (map_add(&complaints, text)) fprintf(stderr, "%s\n", text);
}

void exit_if_complained(void) {
  if (complaints.count) exit(EXIT_FAILURE);
}
