#include "check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A direction or a rotation is scaled to length 1, which takes a length that is safely above 0. */
#define MIN_LENGTH 1e-9
#define MAX_LENGTH 1e9

/* What is being checked: `body`, or the world itself if that is NULL. */
typedef struct Subject {
  World *world;
  const Body *body;
} Subject;

bool sandbox_fail(World *world, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(world->error, sizeof world->error, format, arguments);
  va_end(arguments);
  return false;
}

bool sandbox_out_of_memory(World *world) { return sandbox_fail(world, "world: out of memory"); }

bool sandbox_blame(World *world, const Body *body, const char *problem) {
  if (!body) return sandbox_fail(world, "world: %s", problem);
  if (body->name[0])
    return sandbox_fail(world, "body '%.*s': %s", (int)sizeof body->name, body->name, problem);
  if (body->id) return sandbox_fail(world, "body %" PRIu64 ": %s", body->id, problem);
  return sandbox_fail(world, "new body: %s", problem);
}

static bool require(Subject s, bool holds, const char *problem) {
  return holds || sandbox_blame(s.world, s.body, problem);
}

static bool check_part(Subject s, const char *field, const char *part, double value, double low,
                       double high) {
  if (value >= low && value <= high) return true; /* false for NaN */
  char problem[160];
  (void)snprintf(problem, sizeof problem, "%s%s is %.15g, but must be from %g to %g", field, part,
                 value, low, high);
  return sandbox_blame(s.world, s.body, problem);
}

static bool check_number(Subject s, const char *field, double value, double low, double high) {
  return check_part(s, field, "", value, low, high);
}

static bool check_vector(Subject s, const char *field, Vec3 v, double low, double high) {
  return check_part(s, field, ".x", v.x, low, high) && check_part(s, field, ".y", v.y, low, high) &&
         check_part(s, field, ".z", v.z, low, high);
}

static bool check_size(Subject s, const char *field, double value) {
  return check_number(s, field, value, SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE);
}

static bool check_length(Subject s, const char *field, double length) {
  return check_part(s, field, "'s length", length, MIN_LENGTH, MAX_LENGTH);
}

static bool check_capsule(Subject s, CapsuleShape capsule) {
  return check_size(s, "shape.capsule.radius", capsule.radius) &&
         check_size(s, "shape.capsule.height", capsule.height) &&
         require(s, capsule.height >= 2 * capsule.radius,
                 "shape.capsule.height includes the caps, so it must be at least twice the radius");
}

static bool check_plane(Subject s, PlaneShape plane) {
  return check_length(s, "shape.plane.normal", vec3_length(plane.normal)) &&
         check_number(s, "shape.plane.offset", plane.offset, -SANDBOX_MAX_POSITION,
                      SANDBOX_MAX_POSITION) &&
         require(s, s.body->mode != BODY_DYNAMIC,
                 "mode is dynamic, but a plane must be static or kinematic");
}

static bool check_shape(Subject s, const Shape *shape) {
  switch (shape->kind) {
  case SHAPE_SPHERE: return check_size(s, "shape.sphere.radius", shape->sphere.radius);
  case SHAPE_BOX:
    return check_vector(s, "shape.box.size", shape->box.size, SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE);
  case SHAPE_CAPSULE: return check_capsule(s, shape->capsule);
  case SHAPE_PLANE: return check_plane(s, shape->plane);
  }
  return sandbox_blame(s.world, s.body, "shape.kind is not a ShapeKind");
}

bool sandbox_check_body(World *world, const Body *body) {
  Subject s = {world, body};
  return require(s, (unsigned)body->mode <= BODY_STATIC, "mode is not a BodyMode") &&
         check_shape(s, &body->shape) &&
         check_vector(s, "pos", body->pos, -SANDBOX_MAX_POSITION, SANDBOX_MAX_POSITION) &&
         check_length(s, "rot", quat_length(body->rot)) &&
         check_vector(s, "vel", body->vel, -SANDBOX_MAX_SPEED, SANDBOX_MAX_SPEED) &&
         check_vector(s, "spin", body->spin, -SANDBOX_MAX_SPEED, SANDBOX_MAX_SPEED) &&
         check_number(s, "mass", body->mass, SANDBOX_MIN_MASS, SANDBOX_MAX_MASS) &&
         check_number(s, "friction", body->friction, 0, SANDBOX_MAX_FRICTION) &&
         check_number(s, "restitution", body->restitution, 0, 1) &&
         check_number(s, "damping", body->damping, 0, SANDBOX_MAX_DAMPING) &&
         check_number(s, "spin_damping", body->spin_damping, 0, SANDBOX_MAX_DAMPING);
}

/* Bodies are looked up by their rising ids, which `*body = other` in C would upset. */
static bool check_id(World *world, size_t index) {
  const Body *body = world->bodies[index];
  uint64_t previous = index ? world->bodies[index - 1]->id : 0;
  return require((Subject){world, body}, body->id > previous && body->id <= world->last_id,
                 "id is not the one that its world gave it");
}

bool sandbox_check_step(World *world, double dt) {
  Subject s = {world, NULL};
  bool ok = require(s, !world->stepping, "cannot step from its own on_contact") &&
            check_number(s, "dt", dt, SANDBOX_MIN_DT, SANDBOX_MAX_DT) &&
            check_vector(s, "gravity", world->gravity, -SANDBOX_MAX_SPEED, SANDBOX_MAX_SPEED) &&
            check_number(s, "iterations", world->iterations, 1, SANDBOX_MAX_ITERATIONS) &&
            check_number(s, "bounce_speed", world->bounce_speed, 0, SANDBOX_MAX_SPEED) &&
            check_number(s, "push_speed", world->push_speed, 0, SANDBOX_MAX_SPEED);
  for (size_t i = 0; ok && i < world->body_count; i++)
    ok = check_id(world, i) && sandbox_check_body(world, world->bodies[i]);
  return ok;
}
