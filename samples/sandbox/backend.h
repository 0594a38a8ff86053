/* Private. The ODE objects behind a world. They hold no state from one step to the next: slot i
   stands for whichever body is at index i, so ODE's order depends on the structs alone. */
#ifndef SANDBOX_BACKEND_H
#define SANDBOX_BACKEND_H

#include "sandbox.h"

#include <ode/ode.h>

/* A body as colliders see it. */
typedef struct Solid {
  const Body *body;
  dGeomID geom;
  ShapeKind kind; /* of `geom` */
} Solid;

typedef struct Slot {
  Solid solid;
  dBodyID dynamics;
} Slot;

/* A slot's bounding box, for the broad phase. */
typedef struct Bounds {
  dReal box[6]; /* the least and greatest x, then y, then z */
  size_t slot;
} Bounds;

typedef struct Backend {
  dWorldID dynamics;
  dJointGroupID contact_joints;
  Slot *slots;
  Bounds *bounds;
  size_t slot_count, slot_capacity, bounds_capacity;
  Solid probes[2]; /* for queries, whose bodies need not be in the world */
} Backend;

/* Makes the backend if there is none, and gives it one slot for each body. */
bool sandbox_backend_prepare(World *world);
void sandbox_backend_free(Backend *backend);

/* Returns `items` with room for `count`, which is at least 1, or NULL with `items` untouched. */
void *sandbox_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* The index of the body with this id, or `body_count`. */
size_t sandbox_body_index(const World *world, uint64_t id);

/* Moves the bodies by one step under the world's contacts. */
bool sandbox_solve(World *world, double dt);

static inline Vec3 vec3_from_ode(const dReal *v) { return (Vec3){v[0], v[1], v[2]}; }

#endif
