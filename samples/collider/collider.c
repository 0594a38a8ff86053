#include "collider.h"

#include <math.h>

static const float EPSILON = 1e-6f;

static Vec3 add_scaled(Vec3 a, Vec3 b, float k) {
  return (Vec3){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}

static float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static float clamp(float value, float limit) { return fmaxf(-limit, fminf(value, limit)); }

/* A local axis, X or Y, turned by q. */
static Vec3 x_axis(Quat q) {
  return (Vec3){1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
                2 * (q.x * q.z - q.w * q.y)};
}

static Vec3 y_axis(Quat q) {
  return (Vec3){2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
                2 * (q.y * q.z + q.w * q.x)};
}

/* The closest points of the two segments: those of their lines, clamped. */
static void closest_points(const Body *a, const Body *b, Vec3 *on_a, Vec3 *on_b) {
  Vec3 u = y_axis(a->rot), v = y_axis(b->rot), gap = add_scaled(b->pos, a->pos, -1);
  float uv = dot(u, v), along_u = dot(gap, u), along_v = dot(gap, v), skew = 1 - uv * uv;
  float s = skew > EPSILON ? clamp((along_u - uv * along_v) / skew, a->half_length) : 0;
  float t = clamp(s * uv - along_v, b->half_length);
  /* The bug: once t is clamped, s is no longer the closest. The missing line is
     s = clamp(t * uv + along_u, a->half_length); */
  *on_a = add_scaled(a->pos, u, s);
  *on_b = add_scaled(b->pos, v, t);
}

bool collide(const Body *a, const Body *b, Hit *hit) {
  Vec3 on_a, on_b, zero = {0, 0, 0};
  closest_points(a, b, &on_a, &on_b);
  Vec3 apart = add_scaled(on_a, on_b, -1);
  float distance = sqrtf(dot(apart, apart));
  hit->depth = a->radius + b->radius - distance;
  hit->normal = distance > EPSILON ? add_scaled(zero, apart, 1 / distance) : x_axis(a->rot);
  hit->point = add_scaled(on_b, hit->normal, b->radius - hit->depth / 2);
  return hit->depth > 0;
}

/* Each step moves `a` up to the plane that parts the two, so it never passes the hit. */
float sweep(const Body *a, Vec3 motion, const Body *b, Hit *hit) {
  Body moved = *a;
  float fraction = 0;
  /* The planted bug: a glancing hit takes more steps than these. The limit should be 32. */
  for (int step = 0; step < 3; step++) {
    collide(&moved, b, hit);
    float closing = -dot(motion, hit->normal);
    if (closing <= 0) return INFINITY;
    if (hit->depth > -EPSILON || fraction > 1) break;
    fraction -= hit->depth / closing;
    moved.pos = add_scaled(a->pos, motion, fraction);
  }
  collide(&moved, b, hit);
  return fraction;
}
