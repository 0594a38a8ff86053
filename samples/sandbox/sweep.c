/* The broad phase: sweep and prune along X. ODE's own sorts in single precision, which loses
   shallow contacts far from the origin, and its order depends on the world's history. */
#include "check.h"
#include "collide.h"

#include <stdlib.h>
#include <string.h>

static int by_least_x(const void *left, const void *right) {
  const Bounds *a = left, *b = right;
  if (a->box[0] != b->box[0]) return a->box[0] < b->box[0] ? -1 : 1;
  return (a->slot > b->slot) - (a->slot < b->slot);
}

static bool overlap_in_y_and_z(const dReal *a, const dReal *b) {
  return a[2] <= b[3] && b[2] <= a[3] && a[4] <= b[5] && b[4] <= a[5];
}

static bool append_contacts(World *world, const Contact *found, size_t count) {
  size_t total = world->contact_count + count;
  if (total > SANDBOX_MAX_CONTACTS)
    return sandbox_fail(world, "world: more than %d contacts in one step", SANDBOX_MAX_CONTACTS);
  Contact *contacts =
      sandbox_reserve(world->contacts, &world->contact_capacity, total, sizeof *contacts);
  if (!contacts) return sandbox_out_of_memory(world);
  memcpy(contacts + world->contact_count, found, count * sizeof *found);
  world->contacts = contacts;
  world->contact_count = total;
  return true;
}

/* The older body is the contact's `a`. */
static bool collide_slots(World *world, size_t first, size_t second) {
  const Solid *a = &world->backend->slots[first < second ? first : second].solid;
  const Solid *b = &world->backend->slots[first < second ? second : first].solid;
  if (a->body->mode == BODY_STATIC && b->body->mode == BODY_STATIC) return true;
  Contact found[MAX_PAIR_CONTACTS];
  int count = sandbox_collide(a, b, found);
  return count == 0 || append_contacts(world, found, (size_t)count);
}

bool sandbox_find_contacts(World *world) {
  Bounds *bounds = world->backend->bounds;
  size_t count = world->body_count;
  world->contact_count = 0;
  if (count < 2) return true;
  for (size_t i = 0; i < count; i++) {
    Solid *solid = &world->backend->slots[i].solid;
    sandbox_place(solid, world->bodies[i]);
    dGeomGetAABB(solid->geom, bounds[i].box);
    bounds[i].slot = i;
  }
  qsort(bounds, count, sizeof *bounds, by_least_x);
  for (size_t i = 0; i < count; i++)
    for (size_t j = i + 1; j < count && bounds[j].box[0] <= bounds[i].box[1]; j++)
      if (overlap_in_y_and_z(bounds[i].box, bounds[j].box) &&
          !collide_slots(world, bounds[i].slot, bounds[j].slot))
        return false;
  return true;
}
