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

#define DT (1.0 / 240)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* cmocka's own compares floats, not doubles. */
#define assert_near(wanted, got, tolerance)                                 \
  do {                                                                      \
    if (!(fabs((got) - (wanted)) <= (tolerance)))                           \
      fail_msg("got %.12g, wanted %.12g", (double)(got), (double)(wanted)); \
  } while (0)

/* From 0 up to 1, and the same on every platform. */
static inline double random_unit(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (double)(*state >> 11) * 0x1p-53;
}

static inline size_t random_below(uint64_t *state, size_t limit) {
  return (size_t)(random_unit(state) * (double)limit);
}

static inline Shape sphere(double radius) { return (Shape){.sphere = {radius}}; }

static inline Shape box(Vec3 size) { return (Shape){.kind = SHAPE_BOX, .box = {size}}; }

static inline Shape capsule(double radius, double height) {
  return (Shape){.kind = SHAPE_CAPSULE, .capsule = {radius, height}};
}

static inline Shape plane(Vec3 normal) {
  return (Shape){.kind = SHAPE_PLANE, .plane = {normal, 0}};
}

static inline Body *add(World *world, Shape shape, Vec3 pos) {
  Body body;
  body_init(&body);
  body.shape = shape;
  body.pos = pos;
  if (shape.kind == SHAPE_PLANE) body.mode = BODY_STATIC;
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
