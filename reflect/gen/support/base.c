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

/* A block that has grown stays valid too, since copies of a list may still point to it. */
static void *reallocate(void *context, void *old, size_t old_size, size_t size) {
  (void)context;
  void *block = size ? allocate(size) : NULL;
  return block && old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

const alb_memory lasting_memory = {reallocate, NULL};

void list_add(List *list, const void *item) { alb_list_push(&lasting_memory, list, (void *)item); }

void list_extend(List *list, const List *more) {
  for (size_t i = 0; i < more->count; i++) list_add(list, more->items[i]);
}

void *list_at(const List *list, size_t index) { return alb_list_at(list, index); }

void list_add_words(List *list, const char *spaced_words) {
  List words = split(spaced_words, ' ');
  list_extend(list, &words);
}

typedef struct Entry {
  const char *key;
  const void *value;
} Entry;

/* The map's keys are a string's hash, and how many other strings with that hash came before. */
static Entry *find_entry(Map *map, const char *key, bool adds) {
  const void *hash = (const void *)(uintptr_t)(alb_hash(key, strlen(key)) | 1);
  Entry *entry;
  uint64_t earlier = 0;
  while ((entry = alb_map_find(map, hash, earlier)) && !equal(entry->key, key)) earlier++;
  if (!entry && adds) alb_map_put(&lasting_memory, map, hash, earlier, entry = NEW(Entry));
  return entry;
}

void *map_get(const Map *map, const char *key) {
  const Entry *entry = find_entry((Map *)map, key, false);
  return entry ? (void *)entry->value : NULL;
}

void map_set(Map *map, const char *key, const void *value) {
  *find_entry(map, key, true) = (Entry){key, value};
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
