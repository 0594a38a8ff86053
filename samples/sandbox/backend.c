#include "backend.h"

#include "check.h"

#include <stdlib.h>

/* ODE's default handler prints its warnings. */
static void ignore_message(int number, const char *format, va_list arguments) {
  (void)number;
  (void)format;
  (void)arguments;
}

static Backend *backend_new(void) {
  Backend *backend = calloc(1, sizeof *backend);
  if (!backend || !dInitODE2(0)) { /* ODE counts these calls against dCloseODE */
    free(backend);
    return NULL;
  }
  if (!dGetMessageHandler()) dSetMessageHandler(ignore_message);
  backend->dynamics = dWorldCreate();
  backend->joints = dJointGroupCreate(0);
  return backend;
}

static void drop_slots(Backend *backend, size_t keep) {
  while (backend->slot_count > keep) dBodyDestroy(backend->slots[--backend->slot_count].dynamics);
}

static bool add_slots(Backend *backend, size_t count) {
  if (count == backend->slot_count) return true;
  Slot *slots = sandbox_reserve(backend->slots, &backend->slot_capacity, count, sizeof *slots);
  if (!slots) return false;
  backend->slots = slots;
  Bounds *bounds =
      sandbox_reserve(backend->bounds, &backend->bounds_capacity, count, sizeof *bounds);
  if (!bounds) return false;
  backend->bounds = bounds;
  while (backend->slot_count < count)
    slots[backend->slot_count++] = (Slot){.dynamics = dBodyCreate(backend->dynamics)};
  return true;
}

bool sandbox_backend_prepare(World *world) {
  if (!world->backend) world->backend = backend_new();
  if (!world->backend) return sandbox_out_of_memory(world->error);
  drop_slots(world->backend, world->body_count);
  return add_slots(world->backend, world->body_count) || sandbox_out_of_memory(world->error);
}

void sandbox_backend_free(Backend *backend) {
  if (!backend) return;
  drop_slots(backend, 0);
  dJointGroupDestroy(backend->joints);
  dWorldDestroy(backend->dynamics);
  dCloseODE();
  free(backend->slots);
  free(backend->bounds);
  free(backend);
}

void *sandbox_reserve(void *items, size_t *capacity, size_t count, size_t item_size) {
  if (count <= *capacity) return items;
  void *grown = realloc(items, 2 * count * item_size);
  if (grown) *capacity = 2 * count;
  return grown;
}

/* Ids rise along the array, so this is a binary search. */
size_t sandbox_body_index(const World *world, uint64_t id) {
  size_t low = 0, high = world->body_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (world->bodies[middle]->id == id) return middle;
    if (world->bodies[middle]->id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return world->body_count;
}

bool sandbox_prepare_meshes(World *world) {
  for (; world->ready_meshes < world->mesh_count; world->ready_meshes++)
    if (!sandbox_mesh_prepare(world->error, &world->meshes[world->ready_meshes])) return false;
  return true;
}

const Mesh *sandbox_mesh_of(const World *world, const Shape *shape) {
  uint64_t id = shape->kind == SHAPE_HULL   ? shape->hull.id
                : shape->kind == SHAPE_MESH ? shape->mesh.id
                                            : 0;
  return id && id <= world->mesh_count ? &world->meshes[id - 1] : NULL;
}
