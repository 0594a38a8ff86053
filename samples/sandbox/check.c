#include "check.h"

#include "backend.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A direction or a rotation is scaled to length 1, which takes a length that is safely above 0. */
#define MIN_LENGTH 1e-9
#define MAX_LENGTH 1e9

/* What is being checked: `body`, or else the thing called `name`. */
typedef struct Subject {
  char *error;
  const Body *body;
  const char *name;
  size_t number; /* follows the name, unless it is 0 */
} Subject;

bool sandbox_fail(char *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error, SANDBOX_ERROR_SIZE, format, arguments);
  va_end(arguments);
  return false;
}

bool sandbox_out_of_memory(char *error) { return sandbox_fail(error, "out of memory"); }

bool sandbox_blame(char *error, const Body *body, const char *problem) {
  if (body->name[0])
    return sandbox_fail(error, "body '%.*s': %s", (int)sizeof body->name, body->name, problem);
  if (body->id) return sandbox_fail(error, "body %" PRIu64 ": %s", body->id, problem);
  return sandbox_fail(error, "new body: %s", problem);
}

static bool require(Subject s, bool holds, const char *problem) {
  if (holds) return true;
  if (s.body) return sandbox_blame(s.error, s.body, problem);
  if (s.number) return sandbox_fail(s.error, "%s %zu: %s", s.name, s.number, problem);
  return sandbox_fail(s.error, "%s: %s", s.name, problem);
}

static bool check_part(Subject s, const char *field, const char *part, double value, double low,
                       double high) {
  if (value >= low && value <= high) return true; /* false for NaN */
  char problem[160];
  (void)snprintf(problem, sizeof problem, "%s%s is %.15g, but must be from %g to %g", field, part,
                 value, low, high);
  return require(s, false, problem);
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

static bool check_position(Subject s, const char *field, Vec3 v) {
  return check_vector(s, field, v, -SANDBOX_MAX_POSITION, SANDBOX_MAX_POSITION);
}

static bool check_plane(Subject s, PlaneShape plane) {
  return check_length(s, "shape.plane.normal", vec3_length(plane.normal)) &&
         check_number(s, "shape.plane.offset", plane.offset, -SANDBOX_MAX_POSITION,
                      SANDBOX_MAX_POSITION);
}

static bool check_shape(Subject s, const Shape *shape, const Mesh *mesh) {
  switch (shape->kind) {
  case SHAPE_SPHERE: return check_size(s, "shape.sphere.radius", shape->sphere.radius);
  case SHAPE_BOX:
    return check_vector(s, "shape.box.size", shape->box.size, SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE);
  case SHAPE_CAPSULE: return check_capsule(s, shape->capsule);
  case SHAPE_PLANE: return check_plane(s, shape->plane);
  case SHAPE_CYLINDER:
    return check_size(s, "shape.cylinder.radius", shape->cylinder.radius) &&
           check_size(s, "shape.cylinder.height", shape->cylinder.height);
  case SHAPE_HULL:
    return require(s, mesh && mesh->cache && mesh->face_count,
                   "the mesh of shape.hull must be one from mesh_new_hull");
  case SHAPE_MESH:
    return require(s, mesh && mesh->cache && !mesh->face_count,
                   "the mesh of shape.mesh must be one from mesh_new");
  case SHAPE_COMPOUND:
    return require(s, false, "shape.compound must be one from world_add_compound, in its world");
  }
  return require(s, false, "shape.kind is not a ShapeKind");
}

static bool check_pose(Subject s, const Body *body) {
  return check_position(s, "pos", body->pos) && check_length(s, "rot", quat_length(body->rot));
}

bool sandbox_check_geometry(char *error, const Body *body, const Mesh *mesh) {
  Subject s = {.error = error, .body = body};
  return check_shape(s, &body->shape, mesh) && check_pose(s, body);
}

static bool check_compound_part(World *world, const Part *part, size_t index) {
  Subject s = {.error = world->error, .name = "part", .number = index + 1};
  ShapeKind kind = part->shape.kind;
  return require(s, kind != SHAPE_PLANE && kind != SHAPE_MESH && kind != SHAPE_COMPOUND,
                 "it must be a sphere, a box, a capsule, a cylinder or a hull") &&
         check_shape(s, &part->shape, sandbox_mesh_of(world, &part->shape)) &&
         check_vector(s, "pos", part->pos, -SANDBOX_MAX_SIZE, SANDBOX_MAX_SIZE) &&
         check_length(s, "rot", quat_length(part->rot));
}

bool sandbox_check_parts(World *world, const Compound *compound) {
  size_t count = compound->part_count;
  if (count < 1 || count > SANDBOX_MAX_PARTS)
    return sandbox_fail(world->error, "parts: %zu are given, but there must be from 1 to %d", count,
                        SANDBOX_MAX_PARTS);
  for (size_t i = 0; i < count; i++)
    if (!check_compound_part(world, &compound->parts[i], i)) return false;
  return true;
}

bool sandbox_check_geometry_in(World *world, const Body *body) {
  const Compound *compound = sandbox_compound_of(world, &body->shape);
  if (!compound)
    return sandbox_check_geometry(world->error, body, sandbox_mesh_of(world, &body->shape));
  return sandbox_check_parts(world, compound) &&
         check_pose((Subject){.error = world->error, .body = body}, body);
}

bool sandbox_check_sweep(char *error, Vec3 motion, double slack) {
  Subject s = {.error = error, .name = "sweep"};
  return check_position(s, "motion", motion) &&
         check_number(s, "slack", slack, 0, SANDBOX_MAX_SIZE);
}

bool sandbox_check_ray(char *error, Vec3 origin, Vec3 direction, double range) {
  Subject s = {.error = error, .name = "ray"};
  return check_position(s, "origin", origin) &&
         check_length(s, "direction", vec3_length(direction)) &&
         check_number(s, "range", range, 0, INFINITY);
}

bool sandbox_check_anchor(char *error, Vec3 anchor, Vec3 axis) {
  Subject s = {.error = error, .name = "new joint"};
  return check_position(s, "anchor", anchor) && check_length(s, "axis", vec3_length(axis));
}

bool sandbox_check_joint(char *error, const Joint *joint, size_t index) {
  Subject s = {.error = error, .name = "joint", .number = index + 1};
  double limit = joint->kind == JOINT_HINGE ? SANDBOX_PI : SANDBOX_MAX_POSITION;
  return require(s, (unsigned)joint->kind <= JOINT_SLIDER, "kind is not a JointKind") &&
         check_position(s, "on_a.pos", joint->on_a.pos) &&
         check_position(s, "on_b.pos", joint->on_b.pos) &&
         check_length(s, "on_a.rot", quat_length(joint->on_a.rot)) &&
         check_length(s, "on_b.rot", quat_length(joint->on_b.rot)) &&
         (!joint->limited ||
          (require(s, joint->kind != JOINT_BALL, "only a hinge or a slider can be limited") &&
           check_number(s, "low", joint->low, -limit, limit) &&
           check_number(s, "high", joint->high, joint->low, limit)));
}

static bool check_mode(Subject s, BodyMode mode, ShapeKind kind) {
  return require(s, (unsigned)mode <= BODY_STATIC, "mode is not a BodyMode") &&
         require(s, mode != BODY_DYNAMIC || kind != SHAPE_PLANE,
                 "mode is dynamic, but a plane must be static or kinematic") &&
         require(s, mode != BODY_DYNAMIC || kind != SHAPE_MESH,
                 "mode is dynamic, but a mesh must be static or kinematic; use a hull");
}

bool sandbox_check_member(World *world, const Body *body) {
  return world_find(world, body->id) == body ||
         sandbox_blame(world->error, body, "it is not in this world");
}

bool sandbox_check_body(World *world, const Body *body) {
  Subject s = {.error = world->error, .body = body};
  return check_mode(s, body->mode, body->shape.kind) && sandbox_check_geometry_in(world, body) &&
         check_vector(s, "force", body->force, -SANDBOX_MAX_FORCE, SANDBOX_MAX_FORCE) &&
         check_vector(s, "torque", body->torque, -SANDBOX_MAX_FORCE, SANDBOX_MAX_FORCE) &&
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
  return require((Subject){.error = world->error, .body = body},
                 body->id > previous && body->id <= world->last_id,
                 "id is not the one that its world gave it");
}

bool sandbox_check_step(World *world, double dt) {
  Subject s = {.error = world->error, .name = "world"};
  bool ok = require(s, !world->stepping, "cannot step from its own on_contact") &&
            check_number(s, "dt", dt, SANDBOX_MIN_DT, SANDBOX_MAX_DT) &&
            check_vector(s, "gravity", world->gravity, -SANDBOX_MAX_SPEED, SANDBOX_MAX_SPEED) &&
            check_number(s, "iterations", world->iterations, 1, SANDBOX_MAX_ITERATIONS) &&
            check_number(s, "bounce_speed", world->bounce_speed, 0, SANDBOX_MAX_SPEED) &&
            check_number(s, "push_speed", world->push_speed, 0, SANDBOX_MAX_SPEED);
  for (size_t i = 0; ok && i < world->body_count; i++)
    ok = check_id(world, i) && sandbox_check_body(world, world->bodies[i]);
  for (size_t i = 0; ok && i < world->joint_count; i++)
    ok = sandbox_check_joint(world->error, world->joints[i], i);
  return ok;
}
