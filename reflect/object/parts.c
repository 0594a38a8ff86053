#include "reflect/object/parts.h"

#include "reflect/base/map.h"
#include "reflect/object/links.h"
#include "reflect/object/release.h"

typedef struct block {
  char *start;
  size_t size;
} block;

typedef struct part_search {
  alb_registry *registry;
  void (*found)(struct part_search *self, char *start, size_t size);
  void *context;
  const alb_type *spared; /* what a pointer of this type leads to is not a part */
  alb_map entered;        /* a ring may be marked `owned` all the way round */
} part_search;

static void found_block(void *context, char *start, size_t size) {
  part_search *self = context;
  self->found(self, start, size);
}

static bool enters(void *context, const alb_type *type, char *object) {
  part_search *self = context;
  if (self->spared && alb_derives_from(self->spared, type)) return false;
  if (!(type->traits & ALB_TRAIT_OWNS)) return true;
  return !alb_map_find(&self->entered, object, 0) &&
         alb_map_put(&self->registry->memory, &self->entered, object, 0, object);
}

static void search_parts(part_search *self, const alb_type *type, char *first, size_t count) {
  if (!type || !first || !(type->traits & ALB_TRAIT_OWNS)) return;
  alb_surveyor surveyor = {.block = found_block, .context = self, .enters = enters};
  for (size_t i = 0; i < count; i++)
    alb_survey(self->registry, &(alb_cursor){type, first + i * type->size, .field = NULL},
               &surveyor);
  alb_map_free(&self->registry->memory, &self->entered);
}

static bool can_point_to(const alb_type *holder, const alb_type *type) {
  if (holder->kind == ALB_KIND_POINTER) return alb_derives_from(type, alb_pointee(holder));
  for (size_t i = 0; alb_is_record(holder) && i < holder->count; i++)
    if (can_point_to(holder->fields[i].type, type)) return true;
  return false;
}

/* `list_remove(list, node)` and `node = pop(node)` free one node, and hand on those after it. */
static bool may_hand_on(const alb_type *signature, const alb_type *type) {
  if (signature->target->kind == ALB_KIND_POINTER && can_point_to(signature->target, type))
    return true;
  for (size_t i = 0; signature->count > 1 && i < signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    if (param->type->kind == ALB_KIND_POINTER && !alb_has(param, ALB_WORD_DESTROYS) &&
        can_point_to(alb_pointee(param->type), type))
      return true;
  }
  return false;
}

static void note(part_search *self, char *start, size_t size) {
  alb_text *blocks = self->context;
  block *last = blocks->failed ? NULL : ALB_PUSH(block, *blocks);
  if (last)
    *last = (block){start, size};
  else
    alb_invalidate_range(self->registry, start, size);
}

void alb_note_parts(alb_parts *parts, const alb_type *type, void *first, size_t count,
                    const alb_type *signature) {
  part_search self = {parts->registry, note, &parts->blocks, .spared = NULL};
  if (!type || !(type->traits & ALB_TRAIT_OWNS)) return;
  if (signature && may_hand_on(signature, type)) self.spared = type;
  parts->blocks.memory = &parts->registry->memory;
  search_parts(&self, type, first, count);
}

static void keep(part_search *self, char *start, size_t size) {
  (void)size;
  (void)alb_map_put(&self->registry->memory, self->context, start, 0, start);
}

void alb_keep_parts(alb_parts *parts, const alb_type *type, void *object) {
  alb_map kept = {0};
  if (!parts->blocks.length) return;
  search_parts(&(part_search){parts->registry, keep, &kept, .spared = NULL}, type, object, 1);
  block *blocks = ALB_ITEMS(block, parts->blocks);
  for (size_t i = 0; i < ALB_COUNT(block, parts->blocks); i++)
    if (alb_map_find(&kept, blocks[i].start, 0)) blocks[i].size = 0;
  alb_map_free(&parts->registry->memory, &kept);
}

void alb_end_parts(alb_parts *parts) {
  const block *blocks = ALB_ITEMS(block, parts->blocks);
  for (size_t i = 0; i < ALB_COUNT(block, parts->blocks); i++)
    alb_invalidate_range(parts->registry, blocks[i].start, blocks[i].size);
  if (parts->blocks.bytes) alb_text_free(&parts->blocks);
}

/* What is borrowed from a block goes with it too. Longer chains are of `owned` fields. */
static void doubt_bytes(alb_registry *registry, uintptr_t start, size_t size, int depth) {
  enum { MAX_LENDERS = 8 };
  alb_doubt_holders(registry, (void *)start, size);
  for (const alb_watch *watch = alb_watch_from(registry->watches, start, 0);
       depth < MAX_LENDERS && watch && watch->address - start < size;
       watch = alb_watch_after(registry->watches, watch)) {
    const alb_watch *child = alb_owned_through(watch);
    if (child && !child->has_id)
      doubt_bytes(registry, child->address, child->size ? child->size : 1, depth + 1);
  }
}

static void doubt(part_search *self, char *start, size_t size) {
  doubt_bytes(self->registry, (uintptr_t)start, size, 0);
}

void alb_doubt_object(alb_registry *registry, const alb_type *type, void *object) {
  if (!registry->links_by_value) return;
  doubt_bytes(registry, (uintptr_t)object, type->size ? type->size : 1, 0);
  search_parts(&(part_search){registry, doubt, .spared = NULL}, type, object, 1);
}
