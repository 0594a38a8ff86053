#include "reflect/object/weak.h"

#include "reflect/object/links.h"
#include "reflect/object/roots.h"

/* A link that keeps nothing alive, and whose holder is just its slot. */
typedef struct alb_weak {
  alb_author author;
  alb_holder holder;
  alb_link link;
  alb_watch slot;
  struct alb_weak *next;
} weak;

bool alb_can_be_weak(const alb_registry *registry, const void *slot) {
  uintptr_t address = (uintptr_t)slot;
  for (size_t i = 0; i < registry->roots.count; i++) {
    const alb_watch *root = &((const alb_root *)registry->roots.items[i])->watch;
    if (root->linked && address - root->address < root->size) return true;
  }
  return alb_watch_containing(registry->created, address) ||
         alb_watch_containing(registry->blocks, address);
}

static alb_values find_slot(const alb_holder *holder) {
  static const alb_type pointer = {
      .kind = ALB_KIND_POINTER, .size = sizeof(void *), .traits = ALB_TRAIT_POINTER};
  const weak *self = ALB_OUTER(weak, holder, holder);
  char *slot = (char *)self->slot.address;
  bool is_there = self->slot.linked && alb_can_be_weak(holder->author->registry, slot);
  return (alb_values){&pointer, is_there ? slot : NULL, 1, sizeof(void *)};
}

static void drop(alb_registry *registry, weak **place) {
  weak *self = *place;
  *place = self->next;
  alb_forget_link(&self->link);
  alb_watch_remove(&registry->watches, &self->slot);
  alb_free(&registry->memory, self, sizeof *self);
}

void alb_sweep_weak(alb_registry *registry) {
  for (weak **place = &registry->weak_pointers; *place;) {
    const alb_link *link = &(*place)->link;
    if (link->is_active && (link->above || alb_check_link(link)))
      place = &(*place)->next;
    else
      drop(registry, place);
  }
}

/* An earlier weak pointer in the slot stays until a sweep, since the edit may yet be undone. So
   each has an author of its own. */
bool alb_make_weak(alb_registry *registry, void *slot, const alb_type *type, const void *object) {
  static const alb_watcher slot_watcher = {0};
  weak *self = alb_allocate(&registry->memory, sizeof *self);
  if (!self) return false;
  self->next = registry->weak_pointers;
  registry->weak_pointers = self;
  self->author.registry = registry;
  self->holder = (alb_holder){.author = &self->author, .find = find_slot};
  self->slot =
      (alb_watch){.address = (uintptr_t)slot, .watcher = &slot_watcher, .size = sizeof(void *)};
  alb_watch_insert(&registry->watches, &self->slot);
  self->link = (alb_link){.holder = &self->holder, .value = (void *)object, .follows_target = true};
  alb_watch target = {.address = (uintptr_t)object, .type = type, .size = (uint32_t)type->size};
  alb_add_link_at(&self->link, slot, &target);
  return true;
}

void alb_forget_weak(alb_registry *registry) {
  while (registry->weak_pointers) drop(registry, &registry->weak_pointers);
}
