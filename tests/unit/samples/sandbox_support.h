/* Shared by the sandbox's tests. */
#ifndef SANDBOX_SUPPORT_H
#define SANDBOX_SUPPORT_H

#include "samples/sandbox/sandbox.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define QUARTER_TURN 1.5707963267948966
#define DT (1.0 / 240)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* cmocka's own compares floats, not doubles. */
#define assert_near(wanted, got, tolerance)                                 \
  do {                                                                      \
    if (!(fabs((got) - (wanted)) <= (tolerance)))                           \
      fail_msg("got %.12g, wanted %.12g", (double)(got), (double)(wanted)); \
  } while (0)

/* Takes (wanted, got, tolerance). A macro, so that a failure names its line. */
#define assert_vector(...) assert_near(0, excess(__VA_ARGS__), 0)

static inline double excess(Vec3 wanted, Vec3 got, double tolerance) {
  double distance = vec3_length(vec3_sub(got, wanted));
  return distance <= tolerance ? 0 : distance;
}

#define world_test(test) cmocka_unit_test_setup_teardown(test, make_world, free_world)

static inline int make_world(void **state) {
  *state = world_new();
  return *state ? 0 : -1;
}

static inline int free_world(void **state) {
  world_free(*state);
  return 0;
}

/* From 0 up to 1, and the same on every platform. */
static inline double random_unit(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (double)(*state >> 11) * 0x1p-53;
}

static inline size_t random_below(uint64_t *state, size_t limit) {
  return (size_t)(random_unit(state) * (double)limit);
}

static inline double random_between(uint64_t *state, double low, double high) {
  return low + (high - low) * random_unit(state);
}

/* Within the box from `-half` to `half`. */
static inline Vec3 random_point(uint64_t *state, Vec3 half) {
  Vec3 point;
  point.x = random_between(state, -half.x, half.x);
  point.y = random_between(state, -half.y, half.y);
  point.z = random_between(state, -half.z, half.z);
  return point;
}

static inline Vec3 random_direction(uint64_t *state) {
  return vec3_normalized(random_point(state, (Vec3){1, 1, 1}));
}

static inline Quat random_rotation(uint64_t *state) {
  Vec3 axis = random_direction(state);
  return quat_from_axis_angle(axis, 4 * QUARTER_TURN * random_unit(state));
}

static inline Shape sphere(double radius) { return (Shape){.sphere = {radius}}; }

static inline Shape box(Vec3 size) { return (Shape){.kind = SHAPE_BOX, .box = {size}}; }

static inline Shape capsule(double radius, double height) {
  return (Shape){.kind = SHAPE_CAPSULE, .capsule = {radius, height}};
}

static inline Shape plane(Vec3 normal) {
  return (Shape){.kind = SHAPE_PLANE, .plane = {normal, 0}};
}

static inline Shape cylinder(double radius, double height) {
  return (Shape){.kind = SHAPE_CYLINDER, .cylinder = {radius, height}};
}

/* Gives a new mesh to the world. */
static inline uint64_t keep(World *world, Mesh *mesh, const char *error) {
  assert_string_equal(error, "");
  uint64_t id = world_add_mesh(world, mesh);
  mesh_free(mesh);
  return id;
}

static inline Shape hull(World *world, const Vec3 *points, size_t count) {
  char error[SANDBOX_ERROR_SIZE];
  uint64_t id = keep(world, mesh_new_hull(points, count, error), error);
  return (Shape){.kind = SHAPE_HULL, .hull.id = id};
}

static inline void box_corners(Vec3 corners[8], Vec3 size, Vec3 middle) {
  for (int i = 0; i < 8; i++)
    corners[i] =
        vec3_add(middle, (Vec3){size.x * (i & 1 ? 0.5 : -0.5), size.y * (i & 2 ? 0.5 : -0.5),
                                size.z * (i & 4 ? 0.5 : -0.5)});
}

static inline Shape box_hull(World *world, Vec3 size, Vec3 middle) {
  Vec3 corners[8];
  box_corners(corners, size, middle);
  return hull(world, corners, COUNT(corners));
}

static inline Shape mesh(World *world, const Vec3 *vertices, size_t vertex_count,
                         const Triangle *triangles, size_t count) {
  char error[SANDBOX_ERROR_SIZE];
  uint64_t id = keep(world, mesh_new(vertices, vertex_count, triangles, count, error), error);
  return (Shape){.kind = SHAPE_MESH, .mesh.id = id};
}

/* A mesh with the triangles of a hull. */
static inline Shape skin(World *world, Shape of) {
  const Mesh *m = &world->meshes[of.hull.id - 1];
  return mesh(world, m->vertices, m->vertex_count, m->triangles, m->triangle_count);
}

/* A square of many triangles, at y = 0. */
static inline Shape tiled_floor(World *world, double width) {
  enum { SIDE = 21 };
  Vec3 vertices[SIDE * SIDE];
  Triangle triangles[2 * SIDE * SIDE];
  size_t count = 0;
  for (uint32_t i = 0; i < SIDE * SIDE; i++) {
    uint32_t column = i % SIDE, row = i / SIDE;
    vertices[i] =
        vec3_scale((Vec3){column / (SIDE - 1.0) - 0.5, 0, row / (SIDE - 1.0) - 0.5}, width);
    if (!column || !row) continue;
    triangles[count++] = (Triangle){i, i - 1, i - SIDE};
    triangles[count++] = (Triangle){i - 1, i - SIDE, i - SIDE - 1};
  }
  return mesh(world, vertices, COUNT(vertices), triangles, count);
}

static inline Body *add(World *world, Shape shape, Vec3 pos) {
  Body body;
  body_init(&body);
  body.shape = shape;
  body.pos = pos;
  if (shape.kind == SHAPE_PLANE || shape.kind == SHAPE_MESH) body.mode = BODY_STATIC;
  Body *added = world_add(world, &body);
  assert_string_equal(world->error, "");
  return added;
}

static inline Body *add_ground(World *world) {
  return add(world, plane((Vec3){0, 1, 0}), (Vec3){0, 0, 0});
}

static inline void run(World *world, int steps) {
  for (int i = 0; i < steps; i++)
    if (!world_step(world, DT)) fail_msg("%s", world->error);
}

#endif
