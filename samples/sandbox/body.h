/* Bodies and their shapes: plain data, in SI units. */
#ifndef SANDBOX_BODY_H
#define SANDBOX_BODY_H

#include "vector.h"

#include <stdbool.h>
#include <stdint.h>

/* Within these limits ODE's arithmetic stays finite. Those on vectors are for each component. */
#define SANDBOX_MIN_SIZE 1e-4
#define SANDBOX_MAX_SIZE 1e5
#define SANDBOX_MIN_MASS 1e-6
#define SANDBOX_MAX_MASS 1e9
#define SANDBOX_MAX_POSITION 1e9
#define SANDBOX_MAX_SPEED 1e6
#define SANDBOX_MAX_FRICTION 1e3
#define SANDBOX_MAX_DAMPING 1e6
#define SANDBOX_MAX_FORCE 1e15

/* The bytes in the text of an error. */
#define SANDBOX_ERROR_SIZE 256

// clang-format off
typedef enum BodyMode {
  BODY_DYNAMIC ALB(name("dynamic")),     ///< Moved by gravity and contacts.
  BODY_KINEMATIC ALB(name("kinematic")), ///< Moved by its `vel` and `spin` alone.
  BODY_STATIC ALB(name("static"))        ///< Stays where it is put.
} BodyMode;

/// Each has the name of its member of Shape.
typedef enum ShapeKind {
  SHAPE_SPHERE ALB(name("sphere")),
  SHAPE_BOX ALB(name("box")),
  SHAPE_CAPSULE ALB(name("capsule")),
  SHAPE_PLANE ALB(name("plane")),
  SHAPE_CYLINDER ALB(name("cylinder")),
  SHAPE_HULL ALB(name("hull")),
  SHAPE_MESH ALB(name("mesh")),
  SHAPE_COMPOUND ALB(name("compound"))
} ShapeKind;
// clang-format on

typedef struct SphereShape {
  double radius ALB(range(SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE));
} SphereShape;

typedef struct BoxShape {
  Vec3 size; ///< Full extents.
} BoxShape;

/// A capsule along Y.
typedef struct CapsuleShape {
  double radius ALB(range(SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE));
  /// From tip to tip, so at least twice the radius.
  double height ALB(range(SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE));
} CapsuleShape;

/// All that lies behind a plane is solid.
typedef struct PlaneShape {
  Vec3 normal; ///< Points out of the solid. It need not have length 1.
  /// The distance from the body's origin to the surface, along the normal.
  double offset ALB(range(-SANDBOX_MAX_POSITION, SANDBOX_MAX_POSITION));
} PlaneShape;

/// A cylinder along Y.
typedef struct CylinderShape {
  double radius ALB(range(SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE));
  double height ALB(range(SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE));
} CylinderShape;

/// A hull or a compound. Its world fills in the read-only fields, when it adds or steps the body.
typedef struct HullShape {
  uint64_t id;                 ///< What world_add_mesh or world_add_compound gave for it.
  Vec3 centre ALB(readonly);   ///< Its centre of mass, which need not be the body's origin.
  Vec3 moments ALB(readonly);  ///< The diagonal of the inertia tensor about that, for 1 kg.
  Vec3 products ALB(readonly); ///< The tensor's yz, zx and xy entries.
} HullShape;

/// A surface of two-sided triangles. It has no inside, so it cannot be dynamic.
typedef struct MeshShape {
  uint64_t id; ///< What world_add_mesh gave for the mesh.
} MeshShape;

/// Geometry, about the origin of its body.
typedef struct Shape {
  ShapeKind kind;
  union {
    SphereShape sphere ALB(when(SHAPE_SPHERE));
    BoxShape box ALB(when(SHAPE_BOX));
    CapsuleShape capsule ALB(when(SHAPE_CAPSULE));
    PlaneShape plane ALB(when(SHAPE_PLANE));
    CylinderShape cylinder ALB(when(SHAPE_CYLINDER));
    HullShape hull ALB(when(SHAPE_HULL));
    MeshShape mesh ALB(when(SHAPE_MESH));
    HullShape compound ALB(when(SHAPE_COMPOUND));
  } ALB(tag(kind));
} Shape;

/// A sphere, a box, a capsule, a cylinder or a hull, at a pose within a compound body.
typedef struct Part {
  Shape shape;
  Vec3 pos;
  Quat rot;
} Part;

/// A sphere, 1 m across, at its body's origin.
void part_init(Part *part) ALB(init);

/// A rigid body. Any field may be written between steps.
typedef struct Body {
  uint64_t id ALB(readonly); ///< Given by its world, and never used again there. 0 outside one.
  char name[64];             ///< Shown in errors.
  BodyMode mode;
  Shape shape;
  Vec3 pos;
  Quat rot;
  Vec3 vel;  ///< That of `centre`.
  Vec3 spin; ///< Angular velocity about the world's axes, in radians a second.
  double mass ALB(range(SANDBOX_MIN_MASS, SANDBOX_MAX_MASS));
  /// Two bodies meet with the geometric mean of their frictions.
  double friction ALB(range(0, SANDBOX_MAX_FRICTION));
  /// Two bodies meet with the greater of their restitutions.
  double restitution ALB(range(0, 1));
  /// `vel` decays as exp(-damping * t).
  double damping ALB(range(0, SANDBOX_MAX_DAMPING));
  /// `spin` decays as exp(-spin_damping * t).
  double spin_damping ALB(range(0, SANDBOX_MAX_DAMPING));
  bool upright; ///< Contacts cannot turn it.
  bool sensor;  ///< Its contacts are reported, but push nothing. Rays and sweeps pass through it.
  Vec3 force;   ///< Acts at `centre` during the next step, which then clears it.
  Vec3 torque;  ///< Likewise, about the world's axes.
} Body;

/// A dynamic sphere, 1 m across and of 1 kg, with friction 0.5, at rest at the origin.
void body_init(Body *body) ALB(init);

/// The length of `vel`.
double body_speed(const Body *body) ALB(get("speed"));

/// Scales `vel`. A body at rest has no direction, and stays at rest.
void body_set_speed(Body *body, double speed ALB(range(0, SANDBOX_MAX_SPEED))) ALB(set("speed"));

/// The point that it turns about: the centre of mass of a dynamic body, and otherwise `pos`.
Vec3 body_centre(const Body *body) ALB(get("centre"));

/// The moments of inertia of a uniform solid, along the body's axes and through its centre of mass.
/// Zero for a plane or a mesh.
Vec3 body_inertia(const Body *body) ALB(get("inertia"));

/// Kinetic energy, of travel and of spin.
double body_energy(const Body *body) ALB(get("energy"));

/// The velocity of the body's material at `point`, which is in world coordinates.
Vec3 body_velocity_at(const Body *body, Vec3 point);

/// Adds to `force` and `torque` a force at `point`. Both are in world coordinates.
void body_add_force(Body *body, Vec3 force, Vec3 point);

/// Changes a dynamic body's `vel` and `spin` at once, as a blow at `point` would.
void body_add_impulse(Body *body, Vec3 impulse, Vec3 point);

#endif
