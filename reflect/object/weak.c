#include "reflect/object/weak.h"

#include "reflect/object/roots.h"
#include "reflect/registry/scalar.h"

typedef struct weak {
  alb_watch slot, object;
  alb_registry *registry;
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

static bool still_points(const weak *pointer) {
  const void *slot = (const void *)pointer->slot.address;
  return pointer->slot.linked && alb_can_be_weak(pointer->registry, slot) &&
         (uintptr_t)alb_load_pointer(slot) == pointer->object.address;
}

static void object_ended(alb_watch *watch) {
  const weak *pointer = ALB_OUTER(weak, object, watch);
  if (still_points(pointer)) alb_store_pointer((void *)pointer->slot.address, NULL);
}

static const alb_watcher slot_watcher = {0}, object_watcher = {.ended = object_ended, .late = true};

static void drop(weak *pointer) {
  alb_registry *registry = pointer->registry;
  alb_watch_remove(&registry->watches, &pointer->slot);
  alb_watch_remove(&registry->watches, &pointer->object);
  alb_free(&registry->memory, pointer, sizeof *pointer);
}

void alb_sweep_weak(alb_registry *registry) {
  alb_list *pointers = &registry->weak_pointers;
  size_t kept = 0;
  for (size_t i = 0; i < pointers->count; i++) {
    weak *pointer = pointers->items[i];
    if (pointer->object.linked && still_points(pointer))
      pointers->items[kept++] = pointer;
    else
      drop(pointer);
  }
  pointers->count = kept;
}

bool alb_make_weak(alb_registry *registry, void *slot, const alb_type *type, const void *object) {
  weak *pointer = alb_allocate(&registry->memory, sizeof *pointer);
  if (!pointer || !alb_list_push(&registry->memory, &registry->weak_pointers, pointer)) {
    alb_free(&registry->memory, pointer, sizeof *pointer);
    return false;
  }
  pointer->registry = registry;
  pointer->slot =
      (alb_watch){.address = (uintptr_t)slot, .watcher = &slot_watcher, .size = sizeof(void *)};
  alb_watch_insert(&registry->watches, &pointer->slot);
  alb_watch_object(registry, &pointer->object, &object_watcher, NULL,
                   (alb_value){type, (void *)object});
  return true;
}

void alb_forget_weak(alb_registry *registry) {
  for (size_t i = 0; i < registry->weak_pointers.count; i++) drop(registry->weak_pointers.items[i]);
  alb_list_free(&registry->memory, &registry->weak_pointers);
}
