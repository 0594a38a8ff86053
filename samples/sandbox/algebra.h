/* Private. Vector arithmetic that scripts have no need of. */
#ifndef SANDBOX_ALGEBRA_H
#define SANDBOX_ALGEBRA_H

#include "vector.h"

#include <math.h>

#define SANDBOX_PI 3.14159265358979323846

static inline Vec3 vec3_axis(int axis) { return (Vec3){axis == 0, axis == 1, axis == 2}; }

/* The normal of a triangle, times twice its area. */
static inline Vec3 triangle_normal(Vec3 a, Vec3 b, Vec3 c) {
  return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

static inline double vec3_part(Vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

/* `from`, moved by `amount` times `direction`. */
static inline Vec3 vec3_moved(Vec3 from, Vec3 direction, double amount) {
  return vec3_add(from, vec3_scale(direction, amount));
}

/* What is left of `v` without its part along `unit`. */
static inline Vec3 vec3_across(Vec3 v, Vec3 unit) {
  return vec3_moved(v, unit, -vec3_dot(v, unit));
}

/* Some direction of length 1 at a right angle to `unit`. */
static inline Vec3 vec3_perpendicular(Vec3 unit) {
  return vec3_normalized(vec3_across(vec3_axis(fabs(unit.x) < 0.7 ? 0 : 2), unit));
}

#endif
