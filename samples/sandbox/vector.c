#include "vector.h"

#include <math.h>

static const Quat identity = {0, 0, 0, 1};

Vec3 vec3_add(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }

Vec3 vec3_sub(Vec3 a, Vec3 b) { return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }

Vec3 vec3_negate(Vec3 v) { return (Vec3){-v.x, -v.y, -v.z}; }

Vec3 vec3_scale(Vec3 v, double factor) { return (Vec3){v.x * factor, v.y * factor, v.z * factor}; }

Vec3 vec3_divide(Vec3 v, double divisor) {
  return (Vec3){v.x / divisor, v.y / divisor, v.z / divisor};
}

double vec3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec3 vec3_cross(Vec3 a, Vec3 b) {
  return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double vec3_length(Vec3 v) {
  double square = vec3_dot(v, v);
  /* hypot is slow, and only needed when the square overflows or underflows. */
  return isnormal(square) ? sqrt(square) : hypot(hypot(v.x, v.y), v.z);
}

Vec3 vec3_normalized(Vec3 v) {
  double length = vec3_length(v);
  return length > 0 ? vec3_divide(v, length) : v;
}

static Vec3 vector_part(Quat q) { return (Vec3){q.x, q.y, q.z}; }

void quat_init(Quat *q) { *q = identity; }

Quat quat_from_axis_angle(Vec3 axis, double angle) {
  if (vec3_length(axis) == 0) return identity;
  Vec3 v = vec3_scale(vec3_normalized(axis), sin(angle / 2));
  return (Quat){v.x, v.y, v.z, cos(angle / 2)};
}

double quat_to_axis_angle(Quat q, Vec3 *axis) {
  Vec3 v = q.w < 0 ? vec3_negate(vector_part(q)) : vector_part(q);
  double length = vec3_length(v);
  *axis = length > 0 ? vec3_divide(v, length) : (Vec3){0, 1, 0};
  return 2 * atan2(length, fabs(q.w));
}

Quat quat_mul(Quat a, Quat b) {
  Vec3 u = vector_part(a), v = vector_part(b);
  Vec3 sum = vec3_add(vec3_add(vec3_scale(v, a.w), vec3_scale(u, b.w)), vec3_cross(u, v));
  return (Quat){sum.x, sum.y, sum.z, a.w * b.w - vec3_dot(u, v)};
}

Vec3 quat_rotate(Quat q, Vec3 v) {
  Quat unit = quat_normalized(q);
  Vec3 twice = vec3_scale(vec3_cross(vector_part(unit), v), 2);
  return vec3_add(vec3_add(v, vec3_scale(twice, unit.w)), vec3_cross(vector_part(unit), twice));
}

Quat quat_conjugate(Quat q) { return (Quat){-q.x, -q.y, -q.z, q.w}; }

double quat_length(Quat q) { return vec3_length((Vec3){vec3_length(vector_part(q)), q.w, 0}); }

Quat quat_normalized(Quat q) {
  double length = quat_length(q);
  return length > 0 ? (Quat){q.x / length, q.y / length, q.z / length, q.w / length} : identity;
}
