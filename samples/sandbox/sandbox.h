/* A small rigid-body engine on ODE's solver. docs/sandbox.md is its manual.

   These structs are the whole state: they are checked and written to ODE before every step.
   ODE has global state, so all worlds together are for one thread at a time. */
#ifndef SANDBOX_H
#define SANDBOX_H

#include "joint.h"
#include "mesh.h"

#define SANDBOX_MIN_DT 1e-6
#define SANDBOX_MAX_DT 1.0
#define SANDBOX_MAX_ITERATIONS 1000
#define SANDBOX_MAX_CONTACTS 500000
#define SANDBOX_MAX_PARTS 1000

/// A point at which two bodies touch. It holds ids, so that a copy can outlive the bodies.
typedef struct Contact {
  uint64_t a, b; ///< The ids of the bodies.
  Vec3 point;    ///< Midway between the two surfaces.
  Vec3 normal;   ///< Pushes `a` out of `b`.
  double depth;  ///< How far they overlap.
} Contact;

/// Where a ray first meets a body.
typedef struct RayHit {
  uint64_t body; ///< Its id.
  Vec3 point;
  Vec3 normal; ///< Points out of the body.
  double distance;
} RayHit;

/// The shortest line between two bodies.
typedef struct Gap {
  double distance;
  Vec3 point_a, point_b; ///< Its ends, on the two surfaces.
  Vec3 normal;           ///< Points from `b` towards `a`.
} Gap;

/// Where a moving body first meets another.
typedef struct SweepHit {
  uint64_t body;   ///< The id of the other.
  double fraction; ///< The share of the motion that is free, from 0 to 1.
  Vec3 point;
  Vec3 normal; ///< Points out of the other.
} SweepHit;

/// The parts of a compound shape, which any number of bodies may share. They never change.
typedef struct Compound {
  const Part *parts ALB(owned, len(part_count));
  size_t part_count;
} Compound;

/// The deepest contact of two bodies' shapes at their poses, with no world. Pass the mesh of a hull
/// or a mesh beside it. False if they do not touch, and then `error` is "" unless one was refused.
bool body_contact(const Body *a,
                  const Mesh *a_mesh ALB(nullable), const Body *b,
                      const Mesh *b_mesh ALB(nullable),
                          Contact *deepest ALB(out), char *error ALB(out, len(SANDBOX_ERROR_SIZE)));

typedef struct World World;
struct Backend;

struct World {
  Vec3 gravity;
  /// Passes of the solver in a step. More make stacks firmer.
  int iterations ALB(range(1, SANDBOX_MAX_ITERATIONS));
  /// Bodies that meet more slowly than this do not bounce.
  double bounce_speed ALB(range(0, SANDBOX_MAX_SPEED));
  /// Bodies that overlap are pushed apart no faster than this.
  double push_speed ALB(range(0, SANDBOX_MAX_SPEED));
  uint32_t seed;                  ///< The state of the solver's random order.
  uint64_t steps ALB(readonly);   ///< Steps taken so far.
  uint64_t last_id ALB(readonly); ///< The id of the newest body.

  Body **bodies ALB(owned, len(body_count)); ///< In the order in which they were added.
  size_t body_count;
  Mesh *meshes ALB(owned, len(mesh_count)); ///< The first has the id 1, and so on.
  size_t mesh_count;
  Joint **joints ALB(owned, len(joint_count));
  size_t joint_count;
  Compound *compounds ALB(owned, len(compound_count)); ///< The first has the id 1, and so on.
  size_t compound_count;
  /// What the last step found before it moved anything. Pairs of static bodies are left out.
  Contact *contacts ALB(owned, len(contact_count), transient);
  size_t contact_count ALB(transient);

  /// Called for each contact once the step is done. It may change, add and remove bodies.
  void (*on_contact)(World *world, Contact contact) ALB(transient);
  void *user ALB(skip); ///< For the C program that sets `on_contact`.

  char error[SANDBOX_ERROR_SIZE] ALB(readonly, transient); ///< Why the last call failed; "" if it did not.

  /* Private, and made again when zero. */
  size_t body_capacity ALB(skip);
  size_t mesh_capacity ALB(skip);
  size_t joint_capacity ALB(skip);
  size_t compound_capacity ALB(skip);
  size_t ready_meshes ALB(skip);
  size_t contact_capacity ALB(skip);
  bool stepping ALB(skip);
  struct Backend *backend ALB(skip);
};

/// An empty world with the Earth's gravity, or NULL when out of memory.
World *world_new(void) ALB(owned(world_free));

/// Frees the world and its bodies. Not to be called from its `on_contact`.
void world_free(World *world ALB(destroys));

/// Sets up a world in memory of your own.
void world_init(World *world) ALB(init);

/// Releases all that a world from world_init holds.
void world_finalize(World *world) ALB(finalize);

/// Refuses a saved world that has a null body or joint. Steps check all else.
bool world_loaded(World *world) ALB(load);

/// Adds a copy of `body`, which stays at one address until it is removed. NULL on an error.
Body *world_add(World *world, const Body *body) ALB(borrowed(world));

/// Removes and frees a body. It is an error if the body is not in this world.
bool world_remove(World *world, Body *body ALB(destroys));

/// The body with this id, or NULL if there is none.
Body *world_find(World *world, uint64_t id) ALB(borrowed(world));

/// Keeps a copy of `mesh` for as long as the world lasts. Returns its id, or 0 on an error.
uint64_t world_add_mesh(World *world, const Mesh *mesh);

/// Keeps a copy of `parts` for as long as the world lasts. Returns its id, or 0 on an error.
uint64_t world_add_compound(World *world, const Part *parts ALB(len(count)), size_t count);

/// Joins `a` to `b`, or to the world if `b` is NULL, as they stand now. `anchor` and `axis` are in
/// world coordinates, and a ball has no use for the axis. NULL on an error.
Joint *world_add_joint(World *world, JointKind kind, const Body *a,
                       const Body *b ALB(nullable), Vec3 anchor, Vec3 axis) ALB(borrowed(world));

/// Removes and frees a joint. It is an error if the joint is not in this world.
bool world_remove_joint(World *world, Joint *joint ALB(destroys));

/// How far `a` has turned about a hinge's axis, from -pi to pi, or moved along a slider's.
double world_joint_position(World *world, const Joint *joint);

/// Advances by `dt` seconds. On an error it returns false, and nothing has moved.
bool world_step(World *world, double dt ALB(range(SANDBOX_MIN_DT, SANDBOX_MAX_DT)));

/// Finds the deepest contact of `a` with `b`, or with any other body if `b` is NULL, at their
/// present poses and whatever their modes. False if there is none, and on an error.
bool world_contact(World *world, const Body *a,
                   const Body *b ALB(nullable), Contact *deepest ALB(out));

/// Finds the shortest line between two bodies. False if they overlap, and on an error.
bool world_distance(World *world, const Body *a, const Body *b, Gap *gap ALB(out));

/// Finds the first body that `body` would enter if it moved by `motion` without turning. A body
/// that it overlaps already is hit, at once, if the overlap would grow. Overlaps of up to `slack`
/// do not count. False if there is no hit, and on an error.
bool world_sweep(World *world, const Body *body, Vec3 motion,
                 double slack ALB(range(0, SANDBOX_MAX_SIZE)), SweepHit *hit ALB(out));

/// Finds the first body within `range` that a ray enters. It passes through `ignore`, and out of
/// any body that it starts in. False if there is none, and on an error.
bool world_raycast(World *world, Vec3 origin, Vec3 direction, double range,
                   const Body *ignore ALB(nullable), RayHit *hit ALB(out));

/// A hash of the step count, the seed, and each body's id, pose and velocities.
uint64_t world_hash(const World *world);

#endif
