/* Allocates new blocks for the objects that move. In the end it frees the old or the new ones. */

#include "reflect/object/mapped.h"
#include "reflect/object/release.h"
#include "reflect/reload/transaction.h"

/* `size` is that of the old bytes, spare room included. */
static size_t next_size(const alb_pair *pair, size_t size) {
  const alb_field_pair *tail = alb_flexible_member(pair);
  if (!tail) return (pair->old->size ? size / pair->old->size : 1) * pair->next->size;
  if (!tail->next || !tail->pair->element || tail->next->type->count) return pair->next->size;
  const alb_pair *element = tail->pair->element;
  size_t count = element->old->size ? (size - tail->old->offset) / element->old->size : 0;
  return pair->next->size + count * element->next->size;
}

size_t alb_next_size(alb_reload *reload, const alb_held *value) {
  const alb_pair *pair = alb_pair_of(reload, value->type, value->type);
  return pair ? next_size(pair, alb_held_size(pair, value)) : 0;
}

static bool refuse_fixed(alb_reload *reload, const alb_region *region) {
  char type[ALB_SPELLING_SIZE], label[ALB_SPELLING_SIZE];
  const char *how = region->pair ? "has changed" : "is removed";
  alb_spell(region->type, false, false, type);
  if (region->kind == REGION_FACTORY || region->kind == REGION_HEAP)
    if (!region->pair) return alb_refuse(reload, "%s is removed, but objects of it exist", type);
  if (region->name)
    return alb_refuse(reload,
                      "%s %s, but root '%s' holds one in the host's memory: make it with "
                      "alb_create",
                      type, how, region->name);
  if (!region->via)
    return alb_refuse(reload,
                      "%s %s, but a script refers to one in the host's memory: make it with "
                      "alb_create",
                      type, how);
  if (!region->via->owner)
    return alb_refuse(reload, "%s %s, but the host's variable '%s' holds or points to one", type,
                      how, region->via->name);
  return alb_refuse(reload,
                    "%s %s, but %s points to one that cannot move: mark its owner's pointer "
                    "`owned`, or make it with alb_create",
                    type, how, alb_field_label(region->via, "", label));
}

static bool refuse_mapped(alb_reload *reload, const alb_region *region) {
  char type[ALB_SPELLING_SIZE];
  return alb_refuse(reload, "%s %s, but a mapped image holds one: unmap it first",
                    alb_spell(region->type, false, false, type),
                    region->pair ? "has changed" : "is removed");
}

/* Only the factory knows the true type behind a pointer to a base. */
static bool check_derived(alb_reload *reload, const alb_region *region) {
  char label[ALB_SPELLING_SIZE];
  if (!region->type->is_base || region->count != 1) return true;
  for (size_t i = 0; i < reload->old->types.count; i++) {
    const alb_type *type = reload->old->types.items[i];
    if (type == region->type || !alb_derives_from(type, region->type) ||
        alb_keeps_layout(reload, type, alb_next_type(reload, type)))
      continue;
    if (alb_uses_malloc(&reload->registry->memory) &&
        alb_malloc_room(alb_region_start(region)) < type->size)
      continue;
    return alb_refuse(reload,
                      "%s has changed, and %s may point to one, but only alb_create's objects "
                      "have a known type",
                      type->name, alb_field_label(region->via, "a script", label));
  }
  return !alb_failed(reload);
}

/* C may count on spare room that no annotation mentions, so the next block has as much. */
static bool place_block(alb_reload *reload, alb_region *region) {
  const alb_pair *pair = region->pair;
  size_t hinted = region->room ? 0 : region->room_hint * pair->old->size;
  region->old_size = hinted > region->span.size ? hinted : region->span.size;
  bool may_have_room = alb_flexible_member(pair) ||
                       (region->via && alb_has(region->via, ALB_WORD_LEN) && !region->room);
  if (may_have_room && alb_uses_malloc(&reload->registry->memory))
    region->old_size = alb_malloc_room(alb_region_start(region));
  if (region->old_size < region->span.size) region->old_size = region->span.size;
  size_t size = next_size(pair, region->old_size), align = pair->next->align;
  region->next_size = size ? size : align;
  if (!alb_can_align(reload->registry, align))
    return alb_refuse(reload, "%s needs an alignment that the registry's allocator does not give",
                      pair->next->name);
  region->to = alb_allocate_plain(reload->registry, region->next_size, align);
  if (region->to) memset(region->to, 0, region->next_size);
  return region->to || alb_refuse_for_memory(reload);
}

static bool place_master(alb_reload *reload, alb_region *region) {
  const alb_type *type = region->pair->next;
  size_t size = type->size + type->align;
  region->block = (alb_master_block){alb_allocate(&reload->registry->memory, size), size};
  if (!region->block.start) return alb_refuse_for_memory(reload);
  region->to = alb_align_up(region->block.start, type->align);
  return true;
}

static bool place(alb_reload *reload, alb_region *region) {
  if (region->absorbed) return true;
  bool stays = region->pair && region->pair->same;
  if (alb_is_mapped(reload->registry, alb_region_start(region)))
    return stays || refuse_mapped(reload, region);
  if (region->is_overlay) return stays || refuse_fixed(reload, region);
  if (region->kind == REGION_HEAP && !region->is_from_new && !check_derived(reload, region))
    return false;
  if (stays || region->kind > REGION_HEAP) return true;
  if (region->kind == REGION_FIXED || !region->pair) return refuse_fixed(reload, region);
  if (!region->pair->next->size && !alb_is_record(region->pair->next))
    return alb_refuse(reload, "%s has become opaque, but objects of it exist", region->type->name);
  if (region->is_from_new) return alb_place_with_new(reload, region);
  if (region->kind == REGION_HEAP) return place_block(reload, region);
  if (region->kind == REGION_MASTER) return place_master(reload, region);
  region->to = alb_allocate_recorded(reload->registry, region->pair->next,
                                     next_size(region->pair, region->span.size),
                                     alb_origin_of(reload->registry, alb_region_start(region)));
  return region->to || alb_refuse_for_memory(reload);
}

bool alb_place_regions(alb_reload *reload) {
  for (size_t i = 0; i < reload->regions.count; i++)
    if (!place(reload, reload->regions.items[i])) return false;
  for (size_t i = 0; i < reload->regions.count; i++) {
    const alb_region *region = reload->regions.items[i];
    if (region->to && region->kind != REGION_CONSTANT &&
        !(alb_construct_region(reload, region) && alb_convert_region(reload, region)))
      return false;
  }
  return true;
}

/* Gives the size of a removed field's block if that holds no pointers, and else 0. */
static size_t leaf_size(const alb_reload *reload, const alb_dropped *note) {
  const alb_field *field = note->field;
  if (note->region->absorbed || field->type->kind != ALB_KIND_POINTER || field->element) return 0;
  const alb_type *type = field->type->target;
  const char *block = alb_load_pointer(note->owner + field->offset);
  if (!block || type->is_base || (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE)) ||
      alb_region_at(reload, (uintptr_t)block) || alb_in_image(reload->old_image, (uintptr_t)block))
    return 0;
  if (field->length || field->formula)
    return type->size * alb_length_in_use(field, note->owner + field->offset) + 1;
  return type->kind == ALB_KIND_CHAR ? strlen(block) + 1 : type->size;
}

/* What a removed field owned is sure to be garbage only if no other pointer leads into it. */
void alb_free_dropped(alb_reload *reload) {
  alb_watch *tree = NULL;
  for (size_t i = 0; i < reload->dropped.count; i++) {
    alb_dropped *note = reload->dropped.items[i];
    note->span.size = (uint32_t)leaf_size(reload, note);
    if (!note->span.size) continue;
    note->span.address = (uintptr_t)alb_load_pointer(note->owner + note->field->offset);
    if (!alb_watch_containing(tree, note->span.address)) alb_watch_insert(&tree, &note->span);
  }
  for (size_t i = 0; tree && i < reload->slots.count; i++) {
    const alb_slot *slot = reload->slots.items[i];
    alb_watch *span = alb_watch_containing(tree, (uintptr_t)slot->value);
    if (span) alb_watch_remove(&tree, span);
  }
  for (size_t i = 0; i < reload->dropped.count; i++) {
    const alb_dropped *note = reload->dropped.items[i];
    if (note->span.linked) alb_release_field(reload->registry, note->field, note->owner);
  }
}

void alb_free_blocks(alb_reload *reload, bool next) {
  for (size_t i = 0; i < reload->regions.count; i++) {
    const alb_region *region = reload->regions.items[i];
    void *block = next ? region->to : alb_region_start(region);
    if (region->to && region->kind == REGION_FACTORY)
      alb_free_object(reload->registry, alb_created_type(reload->registry, block), block);
    if (region->to && region->kind == REGION_HEAP && !region->is_from_new)
      alb_free(&reload->registry->memory, block, next ? region->next_size : region->old_size);
    alb_free(&reload->registry->memory, region->block.start, region->block.size);
  }
}
