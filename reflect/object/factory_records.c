/* The memory of the factory's objects, and its records of them. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/object/factory.h"
#include "reflect/object/mapped.h"
#include "reflect/object/side_blocks.h"

typedef struct record {
  alb_watch watch;
  void *block; /* NULL in an image, and if C++ made it */
  size_t block_size;
  uint64_t number; /* how many were made before it */
  alb_origin origin;
} record;

static record *record_of(alb_watch *watch) {
  return watch ? ALB_OUTER(record, watch, watch) : NULL;
}

static record *record_at(const alb_registry *registry, const void *object) {
  alb_watch *watch = alb_watch_find(registry->created, (uintptr_t)object, 0, 0);
  return record_of(watch ? watch : alb_watch_find(registry->loaded, (uintptr_t)object, 0, 0));
}

static alb_watch **tree_for(alb_registry *registry, alb_origin origin) {
  return origin == ALB_ORIGIN_OWNED ? &registry->loaded : &registry->created;
}

static void drop(alb_registry *registry, record *ended) {
  if (!ended) return;
  alb_watch_remove(tree_for(registry, ended->origin), &ended->watch);
  alb_free(&registry->memory, ended, sizeof *ended);
}

/* No two records in a tree overlap. */
static record *overlapping(alb_watch *tree, uintptr_t start, size_t size) {
  while (tree &&
         (start + size <= tree->address || start >= tree->address + tree->size + !tree->size))
    tree = start < tree->address ? tree->left : tree->right;
  return record_of(tree);
}

/* What is known of a new block's bytes is of something that C has freed. So stale records never
   pile up: there are no more than fit in the heap side by side. */
void alb_forget_within(alb_registry *registry, const void *block, size_t size) {
  for (record *stale; (stale = overlapping(registry->loaded, (uintptr_t)block, size)) ||
                      (stale = overlapping(registry->created, (uintptr_t)block, size));)
    drop(registry, stale);
  if (registry->side_blocks) alb_forget_side_blocks_within(registry, block, size);
}

bool alb_can_align(const alb_registry *registry, size_t align) {
  return align <= alignof(max_align_t) ||
         (ALB_HAS_ALIGNED_ALLOC && alb_uses_malloc(&registry->memory));
}

static void *allocate(alb_registry *registry, size_t size, size_t align) {
#if ALB_HAS_ALIGNED_ALLOC
  if (align > alignof(max_align_t) && alb_uses_malloc(&registry->memory))
    return aligned_alloc(align, alb_round_up(size, align));
#endif
  (void)align;
  return registry->memory.allocator(registry->memory.context, NULL, 0, size);
}

void *alb_allocate_plain(alb_registry *registry, size_t size, size_t align) {
  void *block = allocate(registry, size, align);
  if (block) alb_forget_within(registry, block, size);
  return block;
}

void *alb_allocate_block(alb_registry *registry, size_t size, size_t align, alb_error *error) {
  char *block = alb_allocate_plain(registry, size, align);
  if (!block) return alb_out_of_memory(error), NULL;
  if (align <= alignof(max_align_t) || block == alb_align_up(block, align)) return block;
  alb_free(&registry->memory, block, size);
  alb_fail(error, ALB_ERROR_DATA,
           "the registry's allocator gave a block that is not aligned to %zu bytes", align);
  return NULL;
}

void *alb_allocate_recorded(alb_registry *registry, const alb_type *type, size_t size,
                            alb_origin origin) {
  bool has_slack = !alb_can_align(registry, type->align);
  size_t block_size = (size ? size : 1) + (has_slack ? type->align - 1 : 0);
  void *block = alb_allocate_plain(registry, block_size, type->align);
  record *made = block ? alb_allocate_plain(registry, sizeof *made, alignof(record)) : NULL;
  if (!made) {
    alb_free(&registry->memory, block, block_size);
    return NULL;
  }
  memset(block, 0, block_size);
  void *object = has_slack ? alb_align_up(block, type->align) : block;
  *made = (record){{.address = (uintptr_t)object, .type = type, .size = (uint32_t)size},
                   block,
                   block_size,
                   registry->records_made++,
                   origin};
  alb_watch_insert(tree_for(registry, origin), &made->watch);
  return object;
}

bool alb_record_existing(alb_registry *registry, alb_value object, size_t size, alb_origin origin) {
  record *made = alb_allocate(&registry->memory, sizeof *made);
  if (!made) return false;
  *made =
      (record){{.address = (uintptr_t)object.address, .type = object.type, .size = (uint32_t)size},
               .number = registry->records_made++,
               origin};
  alb_watch_insert(tree_for(registry, origin), &made->watch);
  return true;
}

void alb_free_object(alb_registry *registry, const alb_type *type, void *object) {
  record *known = record_at(registry, object);
  alb_mapping *mapping = registry->mappings ? alb_mapping_at(registry, object) : NULL;
  if (mapping) {
    drop(registry, known);
    if (mapping->root == object) alb_end_mapping(registry, mapping);
    return;
  }
  if (known && known->block && (known->origin != ALB_ORIGIN_OWNED || known->watch.type == type))
    alb_free(&registry->memory, known->block, known->block_size);
  else
    alb_free(&registry->memory, object, type->size ? type->size : 1);
  drop(registry, known);
}

alb_origin alb_origin_of(const alb_registry *registry, const void *object) {
  const record *known = record_at(registry, object);
  return known ? known->origin : ALB_ORIGIN_OWNED;
}

const alb_type *alb_created_type(const alb_registry *registry, const void *object) {
  const record *known = record_at(registry, object);
  bool is_stale = known && known->origin == ALB_ORIGIN_OWNED &&
                  alb_watch_containing(registry->blocks, (uintptr_t)object);
  return known && !is_stale ? known->watch.type : NULL;
}

const alb_type *alb_owned_type(const alb_registry *registry, const alb_type *declared,
                               const void *object) {
  const record *known = record_at(registry, object);
  if (!known || !alb_derives_from(known->watch.type, declared)) return NULL;
  bool is_too_small = known->origin == ALB_ORIGIN_OWNED && known->watch.type != declared &&
                      known->block && alb_uses_malloc(&registry->memory) &&
                      alb_malloc_room(known->block) < known->watch.size;
  return is_too_small ? NULL : known->watch.type;
}

void alb_forget_object(alb_registry *registry, const void *object, uint64_t mark) {
  record *known = record_at(registry, object);
  if (known && known->number < mark) drop(registry, known);
}

/* The function may be for a first member, which has the same address. */
void alb_forget_destroyed(alb_registry *registry, const alb_type *type, const void *object,
                          uint64_t mark) {

  const record *known = record_at(registry, object);
  type = alb_completed(type);
  if (known && known->origin != ALB_ORIGIN_CREATED &&
      (!type->size || alb_derives_from(known->watch.type, type)))
    alb_forget_object(registry, object, mark);
}

alb_watch *alb_created_from(const alb_registry *registry, uintptr_t address) {
  return alb_watch_from(registry->created, address, 0);
}

void alb_forget_loaded(alb_registry *registry, const alb_module *module) {
  for (alb_watch *watch = alb_watch_from(registry->loaded, 0, 0), *next; watch; watch = next) {
    next = alb_watch_after(registry->loaded, watch);
    if (!module || watch->type->module == module) drop(registry, record_of(watch));
  }
}

void alb_forget_created(alb_registry *registry) {
  while (registry->created) drop(registry, record_of(registry->created));
  alb_forget_loaded(registry, NULL);
}
