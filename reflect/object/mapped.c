#include "reflect/object/mapped.h"

#include "albedo/serial.h"
#include "reflect/base/map.h"
#include "reflect/object/release.h"

static alb_mapping *mapping_of(alb_watch *place) {
  return place ? ALB_OUTER(alb_mapping, place, place) : NULL;
}

alb_mapping *alb_mapping_at(const alb_registry *registry, const void *address) {
  alb_mapping *found = mapping_of(alb_watch_from(registry->mappings, (uintptr_t)address, 0));
  return found && (uintptr_t)address >= (uintptr_t)found->start ? found : NULL;
}

alb_mapping *alb_add_mapping(alb_registry *registry, char *start, size_t size,
                             void (*unmap)(char *start, size_t size)) {
  alb_mapping *made = alb_allocate(&registry->memory, sizeof *made);
  if (!made) return NULL;
  *made = (alb_mapping){{.address = (uintptr_t)start + size - 1}, start, size, .unmap = unmap};
  alb_watch_insert(&registry->mappings, &made->place);
  alb_forget_within(registry, start, size);
  return made;
}

void alb_drop_mapping_hold(alb_registry *registry) {
  ALB_ASSERT(registry->mapping_holds);
  if (--registry->mapping_holds) return;
  for (alb_mapping *ended; (ended = registry->ended_mappings);) {
    registry->ended_mappings = ended->next_ended;
    alb_invalidate_range(registry, ended->start, ended->size);
    alb_forget_within(registry, ended->start, ended->size);
    alb_watch_remove(&registry->mappings, &ended->place);
    ended->unmap(ended->start, ended->size);
    alb_free(&registry->memory, ended, sizeof *ended);
  }
}

void alb_end_mapping(alb_registry *registry, alb_mapping *mapping) {
  alb_hold_mappings(registry);
  mapping->root = NULL;
  mapping->next_ended = registry->ended_mappings;
  registry->ended_mappings = mapping;
  alb_invalidate_range(registry, mapping->start, mapping->size);
  alb_drop_mapping_hold(registry);
}

void alb_release_mappings(alb_registry *registry) {
  alb_hold_mappings(registry);
  for (alb_watch *place = alb_watch_from(registry->mappings, 0, 0); place;
       place = alb_watch_after(registry->mappings, place)) {
    alb_mapping *mapping = mapping_of(place);
    alb_release(registry, NULL, mapping->root);
    if (mapping->root) alb_end_mapping(registry, mapping);
  }
  alb_drop_mapping_hold(registry);
}

typedef struct search {
  alb_registry *registry;
  alb_map entered; /* a ring may be marked `owned` all the way round */
  bool found;
} search;

static void look_at_block(void *context, char *start, size_t size) {
  search *self = context;
  (void)size, self->found |= alb_is_mapped(self->registry, start);
}

/* With no memory to go on, the answer is yes: a leak is better than a wrong free. */
static bool enters(void *context, const alb_type *type, char *object) {
  search *self = context;
  (void)type, look_at_block(self, object, 0);
  if (self->found || alb_map_find(&self->entered, object, 0)) return false;
  self->found = !alb_map_put(&self->registry->memory, &self->entered, object, 0, object);
  return !self->found;
}

bool alb_reaches_mapped(alb_registry *registry, const alb_cursor *first, size_t count) {
  search self = {registry, .found = alb_is_mapped(registry, first->at)};
  alb_surveyor surveyor = {.block = look_at_block, .context = &self, .enters = enters};
  alb_cursor value = *first;
  bool may_own = value.at && (value.owned || (value.type->traits & ALB_TRAIT_POINTER));
  for (; may_own && count-- && !self.found; value.at += value.type->size)
    alb_survey(registry, &value, &surveyor);
  alb_map_free(&registry->memory, &self.entered);
  return self.found;
}

bool alb_would_free_mapped(alb_registry *registry, const alb_function *function,
                           const alb_field *param, void *argument) {
  if (!registry->mappings) return false;
  bool replaces = alb_has(param, ALB_WORD_OWNED) && !alb_has(param, ALB_WORD_OUT);
  bool finalizes = alb_has(param->owner->result, ALB_WORD_FINALIZE);
  if (!alb_destroys(function, param) && !alb_has(param, ALB_WORD_CLEARS) && !replaces && !finalizes)
    return false;
  alb_cursor value = {param->type, argument, .field = NULL};
  if (value.type->kind == ALB_KIND_POINTER) value = alb_pointee_cursor(registry, &value);
  if (value.type->kind == ALB_KIND_POINTER) value.owned = param;
  return alb_reaches_mapped(registry, &value, 1);
}
