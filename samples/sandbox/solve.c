/* One step of ODE's solver: writes the structs to it, and reads the motion back. */
#include "backend.h"
#include "check.h"

/* The softness of a contact for 1 kg. Scaled by mass, it sinks any body at rest by 2e-8 m. */
#define CONSTRAINT_FORCE_MIXING 1e-7

/* A needle's least moment of inertia is raised to this share of its greatest. With less,
   rounding can make the turned tensor indefinite, and the solver then diverges. */
#define MIN_INERTIA_RATIO 1e-8

/* So much inertia that no contact turns the body. ODE has no lock on rotation. */
#define UPRIGHT_INERTIA 1e60

/* Slip that is slower than this has no direction to speak of. */
#define MIN_SLIP 1e-9

static void write_mass(dBodyID dynamics, const Body *body) {
  Vec3 inertia = body_inertia(body);
  double least = body->upright ? UPRIGHT_INERTIA
                               : MIN_INERTIA_RATIO * fmax(inertia.x, fmax(inertia.y, inertia.z));
  dMass mass;
  dMassSetParameters(&mass, body->mass, 0, 0, 0, fmax(inertia.x, least), fmax(inertia.y, least),
                     fmax(inertia.z, least), 0, 0, 0);
  dBodySetMass(dynamics, &mass);
}

static void write_body(dBodyID dynamics, const Body *body) {
  if (body->mode == BODY_STATIC) {
    dBodyDisable(dynamics);
    return;
  }
  dBodyEnable(dynamics);
  if (body->mode == BODY_DYNAMIC)
    write_mass(dynamics, body);
  else
    dBodySetKinematic(dynamics);
  dBodySetGyroscopicMode(dynamics, body->mode == BODY_DYNAMIC && !body->upright);
  dBodySetFiniteRotationMode(dynamics, 1);
  dBodySetPosition(dynamics, body->pos.x, body->pos.y, body->pos.z);
  dBodySetQuaternion(dynamics, (dQuaternion){body->rot.w, body->rot.x, body->rot.y, body->rot.z});
  dBodySetLinearVel(dynamics, body->vel.x, body->vel.y, body->vel.z);
  dBodySetAngularVel(dynamics, body->spin.x, body->spin.y, body->spin.z);
}

static void read_body(dBodyID dynamics, Body *body, double dt) {
  if (body->mode == BODY_STATIC) return;
  bool dynamic = body->mode == BODY_DYNAMIC;
  body->pos = vec3_from_ode(dBodyGetPosition(dynamics));
  if (dynamic && !body->upright) body->spin = vec3_from_ode(dBodyGetAngularVel(dynamics));
  if (vec3_dot(body->spin, body->spin) > 0) {
    const dReal *q = dBodyGetQuaternion(dynamics);
    body->rot = (Quat){q[1], q[2], q[3], q[0]};
  }
  if (!dynamic) return;
  body->vel = vec3_scale(vec3_from_ode(dBodyGetLinearVel(dynamics)), exp(-body->damping * dt));
  body->spin = vec3_scale(body->spin, exp(-body->spin_damping * dt));
}

static void vec3_to_ode(dReal *out, Vec3 v) {
  out[0] = v.x;
  out[1] = v.y;
  out[2] = v.z;
}

static Vec3 velocity_after(const Body *body, Vec3 point, Vec3 fall) {
  Vec3 velocity = body_velocity_at(body, point);
  return body->mode == BODY_DYNAMIC ? vec3_add(velocity, fall) : velocity;
}

static Vec3 along_surface(Vec3 v, Vec3 normal) {
  return vec3_sub(v, vec3_scale(normal, vec3_dot(v, normal)));
}

/* ODE's friction is a pyramid, which is only right along its sides. This lays one side along the
   slip that the step would have without friction. */
static void aim_friction(dContact *joint, const Contact *contact, const Body *a, const Body *b,
                         Vec3 fall) {
  Vec3 relative =
      vec3_sub(velocity_after(a, contact->point, fall), velocity_after(b, contact->point, fall));
  Vec3 slip = along_surface(relative, contact->normal);
  if (vec3_length(slip) <= MIN_SLIP * (1 + vec3_length(relative))) return;
  joint->surface.mode |= dContactFDir1;
  vec3_to_ode(joint->fdir1, vec3_normalized(slip));
}

static double inverse_mass(const Body *body) {
  return body->mode == BODY_DYNAMIC ? 1 / body->mass : 0;
}

static dSurfaceParameters surface_between(const World *world, const Body *a, const Body *b) {
  double softness = CONSTRAINT_FORCE_MIXING * fmax(inverse_mass(a), inverse_mass(b));
  return (dSurfaceParameters){
      /* Approx1 makes mu a ratio of forces, as Coulomb has it, and not a force. */
      .mode = dContactApprox1 | dContactBounce | dContactSoftCFM | dContactSlip1 | dContactSlip2,
      .mu = sqrt(a->friction * b->friction),
      .bounce = fmax(a->restitution, b->restitution),
      .bounce_vel = world->bounce_speed,
      .soft_cfm = softness,
      .slip1 = softness,
      .slip2 = softness,
  };
}

/* To ODE, NULL is whatever does not move. */
static dBodyID joint_end(const World *world, size_t index) {
  return world->bodies[index]->mode == BODY_STATIC ? NULL : world->backend->slots[index].dynamics;
}

static void add_contact_joint(World *world, const Contact *contact, double dt) {
  size_t first = sandbox_body_index(world, contact->a);
  size_t second = sandbox_body_index(world, contact->b);
  const Body *a = world->bodies[first], *b = world->bodies[second];
  if (a->mode != BODY_DYNAMIC && b->mode != BODY_DYNAMIC) return;

  dContact joint = {.surface = surface_between(world, a, b), .geom.depth = contact->depth};
  vec3_to_ode(joint.geom.pos, contact->point);
  vec3_to_ode(joint.geom.normal, contact->normal);
  aim_friction(&joint, contact, a, b, vec3_scale(world->gravity, dt));

  Backend *backend = world->backend;
  dJointAttach(dJointCreateContact(backend->dynamics, backend->contact_joints, &joint),
               joint_end(world, first), joint_end(world, second));
}

static void write_settings(dWorldID dynamics, const World *world) {
  dWorldSetGravity(dynamics, world->gravity.x, world->gravity.y, world->gravity.z);
  dWorldSetContactMaxCorrectingVel(dynamics, world->push_speed);
  dWorldSetQuickStepNumIterations(dynamics, world->iterations);
}

/* ODE has one random seed for the process, so each world swaps its own in. */
static bool quick_step(World *world, double dt) {
  unsigned long outer_seed = dRandGetSeed();
  dRandSetSeed(world->seed);
  bool ok = dWorldQuickStep(world->backend->dynamics, dt);
  if (ok) world->seed = (uint32_t)dRandGetSeed();
  dRandSetSeed(outer_seed);
  return ok;
}

bool sandbox_solve(World *world, double dt) {
  Backend *backend = world->backend;
  write_settings(backend->dynamics, world);
  for (size_t i = 0; i < world->body_count; i++)
    write_body(backend->slots[i].dynamics, world->bodies[i]);
  for (size_t i = 0; i < world->contact_count; i++)
    add_contact_joint(world, &world->contacts[i], dt);
  bool ok = quick_step(world, dt);
  dJointGroupEmpty(backend->contact_joints);
  if (!ok) return sandbox_out_of_memory(world);
  for (size_t i = 0; i < world->body_count; i++)
    read_body(backend->slots[i].dynamics, world->bodies[i], dt);
  return true;
}
