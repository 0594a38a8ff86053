/* Private. The ODE objects behind a world. They hold no state from one step to the next: slot i
   stands for whichever body is at index i, so ODE's order depends on the structs alone. */
#ifndef SANDBOX_BACKEND_H
#define SANDBOX_BACKEND_H

#include "sandbox.h"
#include "solid.h"

#include <ode/ode.h>

#ifndef dDOUBLE
#error "The sandbox needs ODE in double precision: configure ODE with --enable-double-precision"
#endif

typedef struct Slot {
  Solid solid;
  dBodyID dynamics;
} Slot;

/* A slot's bounding box, for the broad phase. */
typedef struct Bounds {
  Extent extent;
  size_t slot;
} Bounds;

typedef struct Backend {
  dWorldID dynamics;
  dJointGroupID joints; /* of one step, contacts among them */
  Slot *slots;
  Bounds *bounds;
  size_t slot_count, slot_capacity, bounds_capacity;
} Backend;

/* Makes the backend if there is none, and gives it one slot for each body. */
bool sandbox_backend_prepare(World *world);
void sandbox_backend_free(Backend *backend);

/* Returns `items` with room for `count`, which is at least 1, or NULL with `items` untouched. */
void *sandbox_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* The index of the body with this id, or `body_count`. */
size_t sandbox_body_index(const World *world, uint64_t id);

/* Gives each mesh its cache, which those of a rebuilt world lack. */
bool sandbox_prepare_meshes(World *world);

/* The mesh that a hull or a mesh names, or NULL. */
const Mesh *sandbox_mesh_of(const World *world, const Shape *shape);

/* The parts that a compound names, or NULL. */
const Compound *sandbox_compound_of(const World *world, const Shape *shape);

/* How a checked compound's mass is spread, if all its parts are equally dense. */
HullShape sandbox_measure_compound(const World *world, const Compound *compound);

/* The mass of a hull or a compound need not be centred on its origin. NULL for other shapes. */
static inline const HullShape *sandbox_mass_of(const Shape *shape) {
  if (shape->kind == SHAPE_COMPOUND) return &shape->compound;
  return shape->kind == SHAPE_HULL ? &shape->hull : NULL;
}

/* A symmetric matrix, by rows. */
typedef struct Tensor {
  Vec3 x, y, z;
} Tensor;

static inline Vec3 tensor_times(Tensor t, Vec3 v) {
  return (Vec3){vec3_dot(t.x, v), vec3_dot(t.y, v), vec3_dot(t.z, v)};
}

/* In the body's frame: its inertia with `padding` added to each moment, and its `centre`. */
Tensor sandbox_inertia(const Body *body, double padding);
Vec3 sandbox_own_centre(const Body *body);

Frame sandbox_frame_within(Frame outer, Frame inner);
Frame sandbox_frame_inverse(Frame frame);

/* Where a frame on `body` is in the world, for which NULL stands. */
Frame sandbox_frame_on(const Body *body, Frame frame);

/* Finds a joint's bodies. False if one has been removed. */
bool sandbox_joint_ends(World *world, const Joint *joint, const Body *ends[2]);

/* Moves the bodies by one step under the world's contacts. */
bool sandbox_solve(World *world, double dt);

static inline Vec3 vec3_from_ode(const dReal *v) { return (Vec3){v[0], v[1], v[2]}; }

#endif
