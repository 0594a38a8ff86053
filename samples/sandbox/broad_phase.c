/* The broad phase: sweep and prune along X. ODE's own sorts in single precision, which loses
   shallow contacts far from the origin, and its order depends on the world's history. */
#include "backend.h"
#include "check.h"
#include "collide.h"

#include <stdlib.h>
#include <string.h>

/* The solver's rounding can lift a resting body clear, and it would then fall for a whole step. */
#define MARGIN 1e-7

static int by_least_x(const void *left, const void *right) {
  const Bounds *a = left, *b = right;
  if (a->extent.low.x != b->extent.low.x) return a->extent.low.x < b->extent.low.x ? -1 : 1;
  return (a->slot > b->slot) - (a->slot < b->slot);
}

static bool kept_apart(const World *world, uint64_t a, uint64_t b) {
  for (size_t i = 0; i < world->joint_count; i++) {
    const Joint *joint = world->joints[i];
    if (!joint->collide && ((joint->a == a && joint->b == b) || (joint->a == b && joint->b == a)))
      return true;
  }
  return false;
}

static bool append_contacts(World *world, const Contact *found, size_t count) {
  size_t total = world->contact_count + count;
  if (total > SANDBOX_MAX_CONTACTS)
    return sandbox_fail(world->error, "world: more than %d contacts in one step",
                        SANDBOX_MAX_CONTACTS);
  Contact *contacts =
      sandbox_reserve(world->contacts, &world->contact_capacity, total, sizeof *contacts);
  if (!contacts) return sandbox_out_of_memory(world->error);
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
  int count = sandbox_collide(a, b, MARGIN, found);
  return count == 0 || kept_apart(world, a->body->id, b->body->id) ||
         append_contacts(world, found, (size_t)count);
}

bool sandbox_find_contacts(World *world) {
  Bounds *bounds = world->backend->bounds;
  size_t count = world->body_count;
  world->contact_count = 0;
  if (count < 2) return true;
  for (size_t i = 0; i < count; i++) {
    Solid *solid = &world->backend->slots[i].solid;
    *solid = sandbox_solid_in(world, world->bodies[i]);
    bounds[i] = (Bounds){sandbox_bounds(solid), i};
    bounds[i].extent.high = vec3_add(bounds[i].extent.high, (Vec3){MARGIN, MARGIN, MARGIN});
  }
  qsort(bounds, count, sizeof *bounds, by_least_x);
  for (size_t i = 0; i < count; i++)
    for (size_t j = i + 1; j < count && bounds[j].extent.low.x <= bounds[i].extent.high.x; j++)
      if (sandbox_extents_meet(&bounds[i].extent, &bounds[j].extent) &&
          !collide_slots(world, bounds[i].slot, bounds[j].slot))
        return false;
  return true;
}
