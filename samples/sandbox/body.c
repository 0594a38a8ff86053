#include "backend.h"

void body_init(Body *body) {
  *body = (Body){.shape.sphere.radius = 0.5, .rot.w = 1, .mass = 1, .friction = 0.5};
}

double body_speed(const Body *body) { return vec3_length(body->vel); }

void body_set_speed(Body *body, double speed) {
  body->vel = vec3_scale(vec3_normalized(body->vel), speed);
}

static Vec3 squares(Vec3 v) { return (Vec3){v.x * v.x, v.y * v.y, v.z * v.z}; }

static Vec3 sphere_inertia(SphereShape sphere) {
  double moment = 0.4 * sphere.radius * sphere.radius;
  return (Vec3){moment, moment, moment};
}

static Vec3 box_inertia(BoxShape box) {
  Vec3 s = squares(box.size);
  return vec3_divide((Vec3){s.y + s.z, s.x + s.z, s.x + s.y}, 12);
}

/* A cylinder and two half spheres, which share the mass by volume. */
static Vec3 capsule_inertia(CapsuleShape capsule) {
  double r = capsule.radius, length = capsule.height - 2 * r;
  double cylinder = length / (length + 4 * r / 3), caps = 1 - cylinder;
  double along = (cylinder * 0.5 + caps * 0.4) * r * r;
  double across = cylinder * (r * r / 4 + length * length / 12) +
                  caps * (0.4 * r * r + 0.375 * r * length + length * length / 4);
  return (Vec3){across, along, across};
}

static Vec3 cylinder_inertia(CylinderShape cylinder) {
  double along = cylinder.radius * cylinder.radius / 2;
  double across = along / 2 + cylinder.height * cylinder.height / 12;
  return (Vec3){across, along, across};
}

static Vec3 inertia_of_unit_mass(const Shape *shape) {
  switch (shape->kind) {
  case SHAPE_SPHERE: return sphere_inertia(shape->sphere);
  case SHAPE_BOX: return box_inertia(shape->box);
  case SHAPE_CAPSULE: return capsule_inertia(shape->capsule);
  case SHAPE_CYLINDER: return cylinder_inertia(shape->cylinder);
  case SHAPE_HULL:
  case SHAPE_COMPOUND: return sandbox_mass_of(shape)->moments;
  case SHAPE_PLANE:
  case SHAPE_MESH: break;
  }
  return (Vec3){0, 0, 0};
}

Vec3 body_inertia(const Body *body) {
  return vec3_scale(inertia_of_unit_mass(&body->shape), body->mass);
}

Tensor sandbox_inertia(const Body *body, double padding) {
  Vec3 d = body_inertia(body), p = {0, 0, 0};
  const HullShape *spread = sandbox_mass_of(&body->shape);
  if (spread) p = vec3_scale(spread->products, body->mass);
  return (Tensor){{d.x + padding, p.z, p.y}, {p.z, d.y + padding, p.x}, {p.y, p.x, d.z + padding}};
}

/* Cramer's rule, for a symmetric tensor. One with no inverse gives zero. */
static Vec3 divided_by(Vec3 v, Tensor t) {
  Tensor cofactors = {vec3_cross(t.y, t.z), vec3_cross(t.z, t.x), vec3_cross(t.x, t.y)};
  double determinant = vec3_dot(t.x, cofactors.x);
  return determinant > 0 ? vec3_divide(tensor_times(cofactors, v), determinant) : (Vec3){0, 0, 0};
}

Vec3 sandbox_own_centre(const Body *body) {
  const HullShape *spread = sandbox_mass_of(&body->shape);
  return spread && body->mode == BODY_DYNAMIC ? spread->centre : (Vec3){0, 0, 0};
}

Vec3 body_centre(const Body *body) {
  if (!sandbox_mass_of(&body->shape)) return body->pos;
  return vec3_add(body->pos, quat_rotate(body->rot, sandbox_own_centre(body)));
}

double body_energy(const Body *body) {
  if (body->mode == BODY_STATIC) return 0;
  Vec3 own_spin = quat_rotate(quat_conjugate(body->rot), body->spin);
  double travel = body->mass * vec3_dot(body->vel, body->vel);
  return (travel + vec3_dot(own_spin, tensor_times(sandbox_inertia(body, 0), own_spin))) / 2;
}

Vec3 body_velocity_at(const Body *body, Vec3 point) {
  if (body->mode == BODY_STATIC) return (Vec3){0, 0, 0};
  return vec3_add(body->vel, vec3_cross(body->spin, vec3_sub(point, body_centre(body))));
}

static Vec3 moment_of(const Body *body, Vec3 push, Vec3 point) {
  return vec3_cross(vec3_sub(point, body_centre(body)), push);
}

void body_add_force(Body *body, Vec3 force, Vec3 point) {
  body->force = vec3_add(body->force, force);
  body->torque = vec3_add(body->torque, moment_of(body, force, point));
}

void body_add_impulse(Body *body, Vec3 impulse, Vec3 point) {
  if (body->mode != BODY_DYNAMIC) return;
  body->vel = vec3_moved(body->vel, impulse, 1 / body->mass);
  if (body->upright) return;
  Vec3 own_moment = quat_rotate(quat_conjugate(body->rot), moment_of(body, impulse, point));
  Vec3 own_spin = divided_by(own_moment, sandbox_inertia(body, 0));
  body->spin = vec3_add(body->spin, quat_rotate(body->rot, own_spin));
}
