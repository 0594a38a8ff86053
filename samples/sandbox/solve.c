/* One step of ODE's solver: writes the structs to it, and reads the motion back. */
#include "backend.h"
#include "check.h"

/* The softness of a contact for 1 kg. Scaled by mass, it sinks any body at rest by 2e-8 m. */
#define CONSTRAINT_FORCE_MIXING 1e-7

/* Each moment of inertia is raised by this share of the greatest. With less, rounding can make a
   needle's turned tensor indefinite, and the solver then diverges. */
#define MIN_INERTIA_RATIO 1e-8

/* So much inertia that no contact turns the body. ODE has no lock on rotation. */
#define UPRIGHT_INERTIA 1e60

/* A contact of no depth may hide a tiny gap. It gives way by this much in a step, to close that. */
#define SETTLING 1e-8

/* Slip that is slower than this has no direction to speak of. */
#define MIN_SLIP 1e-9

static void write_mass(dBodyID dynamics, const Body *body) {
  Vec3 moments = body_inertia(body);
  double greatest = fmax(moments.x, fmax(moments.y, moments.z));
  Tensor t = sandbox_inertia(body, body->upright ? UPRIGHT_INERTIA : MIN_INERTIA_RATIO * greatest);
  dMass mass;
  dMassSetParameters(&mass, body->mass, 0, 0, 0, t.x.x, t.y.y, t.z.z, t.x.y, t.x.z, t.y.z);
  dBodySetMass(dynamics, &mass);
}

/* ODE's position is that of the centre of mass. */
static void write_pose(dBodyID dynamics, const Body *body, Frame pose) {
  if (sandbox_mass_of(&body->shape))
    pose.pos = vec3_add(pose.pos, quat_rotate(pose.rot, sandbox_own_centre(body)));
  dBodySetPosition(dynamics, pose.pos.x, pose.pos.y, pose.pos.z);
  dBodySetQuaternion(dynamics, (dQuaternion){pose.rot.w, pose.rot.x, pose.rot.y, pose.rot.z});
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
  write_pose(dynamics, body, (Frame){body->pos, body->rot});
  dBodySetForce(dynamics, body->force.x, body->force.y, body->force.z);
  dBodySetTorque(dynamics, body->torque.x, body->torque.y, body->torque.z);
  dBodySetLinearVel(dynamics, body->vel.x, body->vel.y, body->vel.z);
  dBodySetAngularVel(dynamics, body->spin.x, body->spin.y, body->spin.z);
}

static void read_body(dBodyID dynamics, Body *body, double dt) {
  body->force = body->torque = (Vec3){0, 0, 0};
  if (body->mode == BODY_STATIC) return;
  bool dynamic = body->mode == BODY_DYNAMIC;
  body->pos = vec3_from_ode(dBodyGetPosition(dynamics));
  if (dynamic && !body->upright) body->spin = vec3_from_ode(dBodyGetAngularVel(dynamics));
  if (vec3_dot(body->spin, body->spin) > 0) {
    const dReal *q = dBodyGetQuaternion(dynamics);
    body->rot = (Quat){q[1], q[2], q[3], q[0]};
  }
  if (!dynamic) return;
  if (sandbox_mass_of(&body->shape))
    body->pos = vec3_sub(body->pos, quat_rotate(body->rot, sandbox_own_centre(body)));
  body->vel = vec3_scale(vec3_from_ode(dBodyGetLinearVel(dynamics)), exp(-body->damping * dt));
  body->spin = vec3_scale(body->spin, exp(-body->spin_damping * dt));
}

static void vec3_to_ode(dReal *out, Vec3 v) {
  out[0] = v.x;
  out[1] = v.y;
  out[2] = v.z;
}

static Vec3 velocity_after(const Body *body, Vec3 point, Vec3 gravity, double dt) {
  Vec3 velocity = body_velocity_at(body, point);
  if (body->mode != BODY_DYNAMIC) return velocity;
  return vec3_moved(velocity, vec3_moved(gravity, body->force, 1 / body->mass), dt);
}

/* ODE's friction is a pyramid, which is only right along its sides. This lays one side along the
   slip that the step would have without friction. */
static void aim_friction(dContact *joint, const Contact *contact, const Body *a, const Body *b,
                         Vec3 gravity, double dt) {
  Vec3 relative = vec3_sub(velocity_after(a, contact->point, gravity, dt),
                           velocity_after(b, contact->point, gravity, dt));
  Vec3 slip = vec3_across(relative, contact->normal);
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
  if (a->sensor || b->sensor || (a->mode != BODY_DYNAMIC && b->mode != BODY_DYNAMIC)) return;

  dContact joint = {.surface = surface_between(world, a, b), .geom.depth = contact->depth};
  if (contact->depth == 0) {
    joint.surface.mode |= dContactMotionN;
    joint.surface.motionN = -SETTLING / dt;
  }
  vec3_to_ode(joint.geom.pos, contact->point);
  vec3_to_ode(joint.geom.normal, contact->normal);
  aim_friction(&joint, contact, a, b, world->gravity, dt);

  Backend *backend = world->backend;
  dJointAttach(dJointCreateContact(backend->dynamics, backend->joints, &joint),
               joint_end(world, first), joint_end(world, second));
}

static void write_stops(dJointID made, void (*set)(dJointID, int, dReal), const Joint *joint) {
  if (!joint->limited) return;
  set(made, dParamLoStop, joint->low);
  set(made, dParamHiStop, joint->high);
}

static void create_joint(Backend *backend, const Joint *joint, dBodyID first, dBodyID second,
                         Vec3 anchor, Vec3 axis) {
  dJointID (*const create[])(dWorldID, dJointGroupID) = {[JOINT_BALL] = dJointCreateBall,
                                                         [JOINT_HINGE] = dJointCreateHinge,
                                                         [JOINT_SLIDER] = dJointCreateSlider};
  dJointID made = create[joint->kind](backend->dynamics, backend->joints);
  dJointAttach(made, first, second);
  switch (joint->kind) {
  case JOINT_BALL: dJointSetBallAnchor(made, anchor.x, anchor.y, anchor.z); break;
  case JOINT_HINGE:
    dJointSetHingeAnchor(made, anchor.x, anchor.y, anchor.z);
    dJointSetHingeAxis(made, axis.x, axis.y, axis.z);
    write_stops(made, dJointSetHingeParam, joint);
    break;
  case JOINT_SLIDER:
    dJointSetSliderAxis(made, axis.x, axis.y, axis.z);
    write_stops(made, dJointSetSliderParam, joint);
    break;
  }
}

/* ODE takes a joint's zero from the poses in which it is made. So a dynamic end is put where the
   two frames coincide, and then put back. */
static void add_joint(World *world, const Joint *joint) {
  const Body *ends[2];
  if (!sandbox_joint_ends(world, joint, ends)) return;
  bool swapped = ends[0]->mode != BODY_DYNAMIC;
  const Body *mover = ends[swapped], *base = ends[!swapped];
  if (!mover || mover->mode != BODY_DYNAMIC) return;
  dBodyID first = joint_end(world, sandbox_body_index(world, mover->id));
  dBodyID second = base ? joint_end(world, sandbox_body_index(world, base->id)) : NULL;
  Frame frame = sandbox_frame_on(base, swapped ? joint->on_a : joint->on_b);
  Frame back = sandbox_frame_inverse(swapped ? joint->on_b : joint->on_a);
  write_pose(first, mover, sandbox_frame_within(frame, back));
  create_joint(world->backend, joint, first, second, frame.pos,
               quat_rotate(frame.rot, (Vec3){swapped ? -1 : 1, 0, 0}));
  write_pose(first, mover, (Frame){mover->pos, mover->rot});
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
  for (size_t i = 0; i < world->joint_count; i++) add_joint(world, world->joints[i]);
  for (size_t i = 0; i < world->contact_count; i++)
    add_contact_joint(world, &world->contacts[i], dt);
  bool ok = quick_step(world, dt);
  dJointGroupEmpty(backend->joints);
  if (!ok) return sandbox_out_of_memory(world->error);
  for (size_t i = 0; i < world->body_count; i++)
    read_body(backend->slots[i].dynamics, world->bodies[i], dt);
  return true;
}
