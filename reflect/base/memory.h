/* Allocation through the registry's hook: single blocks, arenas and growing lists. */
#ifndef ALBEDO_REFLECT_BASE_MEMORY_H
#define ALBEDO_REFLECT_BASE_MEMORY_H

#include "albedo/reflect.h"

typedef struct alb_memory {
  alb_allocator allocator;
  void *context;
} alb_memory;

alb_memory alb_memory_from(alb_allocator allocator, void *context);
bool alb_uses_malloc(const alb_memory *memory);

/* Zeroed, or NULL. */
void *alb_allocate(const alb_memory *memory, size_t size);
void alb_free(const alb_memory *memory, void *block, size_t size);

/* A copy of a string, or NULL. The second function takes NULL too. */
char *alb_copy_string(const alb_memory *memory, const char *string);
void alb_free_string(const alb_memory *memory, const char *string);

/* `align` is a power of two. */
static inline size_t alb_round_up(size_t size, size_t align) {
  return (size + align - 1) & ~(align - 1);
}

static inline char *alb_align_up(void *address, size_t align) {
  return (char *)address + (-(uintptr_t)address & (align - 1));
}

static inline bool alb_is_zero(const char *bytes, size_t size) {
  while (size && !bytes[size - 1]) size--;
  return !size;
}

/* Many small blocks that are freed together. */
typedef struct alb_arena {
  const alb_memory *memory;
  struct alb_chunk *chunks;
} alb_arena;

/* Zeroed and aligned for any type of that size, or NULL. */
void *alb_arena_array(alb_arena *arena, size_t count, size_t size);
void *alb_arena_aligned(alb_arena *arena, size_t size, size_t align); /* zeroed too */
char *alb_arena_text(alb_arena *arena, const char *text, size_t length);
void alb_arena_absorb(alb_arena *arena, alb_arena *other);
void alb_arena_free(alb_arena *arena);

typedef struct alb_list {
  void **items;
  size_t count, capacity;
} alb_list;

/* After it succeeds, that many pushes cannot fail. */
bool alb_list_reserve(const alb_memory *memory, alb_list *list, size_t more);
bool alb_list_push(const alb_memory *memory, alb_list *list, void *item);
void alb_list_remove(alb_list *list, const void *item);
void alb_list_free(const alb_memory *memory, alb_list *list);

static inline void *alb_list_at(const alb_list *list, size_t index) {
  return index < list->count ? list->items[index] : NULL;
}

#endif
