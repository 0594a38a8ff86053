#include "reflect/base/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/base/chunks.h"

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 8 * 1024, WORTH_FILLING = 512 };

typedef struct alb_chunk {
  struct alb_chunk *next;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
} alb_chunk;

static void *system_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context;
  (void)old_size;
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

alb_memory alb_memory_from(alb_allocator allocator, void *context) {
  return (alb_memory){allocator ? allocator : system_allocator, context};
}

bool alb_uses_malloc(const alb_memory *memory) { return memory->allocator == system_allocator; }

void *alb_allocate(const alb_memory *memory, size_t size) {
  void *block = memory->allocator(memory->context, NULL, 0, size);
  return block ? memset(block, 0, size) : NULL;
}

void alb_free(const alb_memory *memory, void *block, size_t size) {
  if (block) memory->allocator(memory->context, block, size, 0);
}

char *alb_copy_string(const alb_memory *memory, const char *string) {
  char *copy = alb_allocate(memory, strlen(string) + 1);
  return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

void alb_free_string(const alb_memory *memory, const char *string) {
  if (string) alb_free(memory, (char *)string, strlen(string) + 1);
}

static alb_chunk *add_chunk(alb_arena *arena, size_t needed) {
  size_t capacity = arena->chunks ? 2 * arena->chunks->capacity : FIRST_CHUNK;
  if (capacity > LARGEST_CHUNK) capacity = LARGEST_CHUNK;
  /* A large block gets a chunk of its own, behind the one that is being filled. */
  const alb_chunk *last = arena->chunks;
  bool is_large = last && (needed > capacity / 4 || last->capacity - last->used > WORTH_FILLING);
  if (is_large || capacity < needed) capacity = needed;
  alb_chunk *chunk = alb_allocate(arena->memory, sizeof *chunk + capacity);
  if (!chunk) return NULL;
  chunk->capacity = capacity;
  alb_chunk **link = is_large ? &arena->chunks->next : &arena->chunks;
  chunk->next = *link;
  return *link = chunk;
}

bool alb_next_chunk(alb_chunk_walk *walk) {
  const alb_chunk *chunk = walk->next;
  if (chunk) *walk = (alb_chunk_walk){chunk->next, chunk->bytes, chunk->used};
  return chunk;
}

static void *take(alb_arena *arena, size_t size, size_t align) {
  alb_chunk *chunk = arena->chunks;
  if (!chunk || alb_round_up(chunk->used, align) + size > chunk->capacity)
    chunk = add_chunk(arena, size);
  if (!chunk) return NULL;
  size_t start = alb_round_up(chunk->used, align);
  chunk->used = start + size;
  return chunk->bytes + start;
}

void *alb_arena_array(alb_arena *arena, size_t count, size_t size) {
  if (size && count > SIZE_MAX / 4 / size) return NULL;
  /* A type's size is a multiple of its alignment. */
  return take(arena, count * size,
              size % alignof(max_align_t) ? alignof(void *) : alignof(max_align_t));
}

void *alb_arena_aligned(alb_arena *arena, size_t size, size_t align) {
  size_t unit = align > alignof(void *) ? alignof(max_align_t) : alignof(void *);
  size_t slack = align > unit ? align : 0;
  char *block = alb_arena_array(arena, (size + slack + unit - 1) / unit + !size, unit);
  return block && slack ? alb_align_up(block, align) : block;
}

char *alb_arena_text(alb_arena *arena, const char *text, size_t length) {
  char *copy = take(arena, length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

void alb_arena_absorb(alb_arena *arena, alb_arena *other) {
  alb_chunk **end = &other->chunks;
  while (*end) end = &(*end)->next;
  *end = arena->chunks;
  arena->chunks = other->chunks;
  other->chunks = NULL;
}

void alb_arena_free(alb_arena *arena) {
  while (arena->chunks) {
    alb_chunk *chunk = arena->chunks;
    arena->chunks = chunk->next;
    alb_free(arena->memory, chunk, sizeof *chunk + chunk->capacity);
  }
}

bool alb_list_reserve(const alb_memory *memory, alb_list *list, size_t more) {
  if (list->count + more <= list->capacity) return true;
  size_t capacity = 2 * list->capacity + more;
  void **items = memory->allocator(memory->context, list->items, list->capacity * sizeof(void *),
                                   capacity * sizeof(void *));
  if (!items) return false;
  list->items = items;
  list->capacity = capacity;
  return true;
}

bool alb_list_push(const alb_memory *memory, alb_list *list, void *item) {
  if (!alb_list_reserve(memory, list, 1)) return false;
  list->items[list->count++] = item;
  return true;
}

void alb_list_remove(alb_list *list, const void *item) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] != item) list->items[kept++] = list->items[i];
  list->count = kept;
}

void alb_list_free(const alb_memory *memory, alb_list *list) {
  alb_free(memory, list->items, list->capacity * sizeof(void *));
  *list = (alb_list){0};
}
