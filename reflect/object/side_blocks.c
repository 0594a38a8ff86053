/* A side block's record is a watch on its slot, with the block as its key. An interned string's
   record is ordered by the string's hash. */
#include "reflect/object/side_blocks.h"

#include <string.h>

#include "reflect/object/watch.h"

static alb_watch *record_at(const alb_registry *registry, const void *block, const void *slot) {
  return alb_watch_find(registry->side_blocks, (uintptr_t)slot, 0, (uintptr_t)block);
}

static void drop(alb_registry *registry, alb_watch **tree, alb_watch *watch) {
  if (!watch) return;
  alb_watch_remove(tree, watch);
  if (tree == &registry->interned) registry->interned_size -= sizeof *watch + watch->size;
  alb_free(&registry->memory, watch, sizeof *watch + watch->size);
}

bool alb_add_side_block(alb_registry *registry, const void *block, const void *slot) {
  if (record_at(registry, block, slot)) return true;
  alb_watch *record = alb_allocate(&registry->memory, sizeof *record);
  if (!record) return false;
  *record = (alb_watch){.address = (uintptr_t)slot, .key = (uintptr_t)block};
  alb_watch_insert(&registry->side_blocks, record);
  return true;
}

bool alb_is_side_block(const alb_registry *registry, const void *block, const void *slot) {
  return record_at(registry, block, slot) != NULL;
}

void alb_forget_side_block(alb_registry *registry, const void *block, const void *slot) {
  drop(registry, &registry->side_blocks, record_at(registry, block, slot));
}

void alb_forget_side_blocks_within(alb_registry *registry, const void *slots, size_t size) {
  alb_watch *record;
  while ((record = alb_watch_from(registry->side_blocks, (uintptr_t)slots, 0)) &&
         record->address - (uintptr_t)slots < size)
    drop(registry, &registry->side_blocks, record);
}

bool alb_has_side_blocks(const alb_registry *registry, const void *slots, size_t size) {
  const alb_watch *record = alb_watch_from(registry->side_blocks, (uintptr_t)slots, 0);
  return record && record->address - (uintptr_t)slots < size;
}

/* All are taken out before any is put back, since the two ranges may overlap. */
void alb_move_side_blocks(alb_registry *registry, const void *from, const void *to, size_t size) {
  alb_watch *moving = NULL;
  while (registry->side_blocks && alb_has_side_blocks(registry, from, size)) {
    alb_watch *record = alb_watch_from(registry->side_blocks, (uintptr_t)from, 0);
    alb_watch_remove(&registry->side_blocks, record);
    record->left = moving;
    moving = record;
  }
  for (alb_watch *record = moving; record; record = moving) {
    moving = record->left;
    record->left = NULL;
    record->address += (uintptr_t)to - (uintptr_t)from;
    alb_watch_insert(&registry->side_blocks, record);
  }
}

const char *alb_intern(alb_registry *registry, const char *text, size_t length, bool *is_new) {
  uintptr_t hash = (uintptr_t)alb_hash(text, length);
  alb_watch *entry = alb_watch_from(registry->interned, hash, 0);
  *is_new = false;
  for (; entry && entry->address == hash; entry = alb_watch_after(registry->interned, entry))
    if (entry->size == length + 1 && memcmp(entry + 1, text, length) == 0)
      return (char *)(entry + 1);
  entry = length < UINT32_MAX ? alb_allocate(&registry->memory, sizeof *entry + length + 1) : NULL;
  if (!entry) return NULL;
  *entry = (alb_watch){.address = hash, .size = (uint32_t)length + 1};
  alb_watch_insert(&registry->interned, entry);
  registry->interned_size += sizeof *entry + entry->size;
  *is_new = true;
  return memcpy(entry + 1, text, length);
}

void alb_unintern(alb_registry *registry, const char *text) {
  drop(registry, &registry->interned, (alb_watch *)(void *)text - 1);
}

void alb_forget_side_blocks(alb_registry *registry) {
  while (registry->side_blocks) drop(registry, &registry->side_blocks, registry->side_blocks);
  while (registry->interned) drop(registry, &registry->interned, registry->interned);
}
