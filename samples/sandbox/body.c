#include "body.h"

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

static Vec3 inertia_of_unit_mass(const Shape *shape) {
  switch (shape->kind) {
  case SHAPE_SPHERE: return sphere_inertia(shape->sphere);
  case SHAPE_BOX: return box_inertia(shape->box);
  case SHAPE_CAPSULE: return capsule_inertia(shape->capsule);
  case SHAPE_PLANE: break;
  }
  return (Vec3){0, 0, 0};
}

Vec3 body_inertia(const Body *body) {
  return vec3_scale(inertia_of_unit_mass(&body->shape), body->mass);
}

double body_energy(const Body *body) {
  if (body->mode == BODY_STATIC) return 0;
  Vec3 own_spin = quat_rotate(quat_conjugate(body->rot), body->spin);
  double travel = body->mass * vec3_dot(body->vel, body->vel);
  return (travel + vec3_dot(body_inertia(body), squares(own_spin))) / 2;
}

Vec3 body_velocity_at(const Body *body, Vec3 point) {
  if (body->mode == BODY_STATIC) return (Vec3){0, 0, 0};
  return vec3_add(body->vel, vec3_cross(body->spin, vec3_sub(point, body->pos)));
}
