/* The nearest points of two convex cores, by the method of Gilbert, Johnson and Keerthi: a simplex
   of differences between their points walks towards the origin. */
#include "collide.h"

/* Flat shapes take a few steps, and a cylinder's curve some tens. */
enum { MAX_STEPS = 200 };

/* Between nearly parallel edges, a step may gain less than rounding shows and yet lead further. */
enum { MAX_IDLE_STEPS = 4 };

typedef struct Simplex {
  Vec3 gaps[4], on_b[4];
  double weights[4]; /* of the point `nearest` */
  int count;
  Vec3 nearest;
} Simplex;

/* Sets `nearest` to the origin's projection onto the simplex's line, plane or space, and the
   weights to any multiple of its barycentric coordinates. */
static void project(Simplex *s) {
  const Vec3 *p = s->gaps;
  if (s->count == 1) {
    s->weights[0] = 1;
    s->nearest = p[0];
  } else if (s->count == 2) {
    Vec3 edge = vec3_sub(p[1], p[0]);
    s->weights[0] = vec3_dot(p[1], edge);
    s->weights[1] = -vec3_dot(p[0], edge);
    s->nearest = vec3_across(p[0], vec3_normalized(edge));
  } else if (s->count == 3) {
    Vec3 normal = vec3_normalized(triangle_normal(p[0], p[1], p[2]));
    s->nearest = vec3_scale(normal, vec3_dot(normal, p[0]));
    for (int i = 0; i < 3; i++)
      s->weights[i] = vec3_dot(normal, triangle_normal(s->nearest, p[(i + 1) % 3], p[(i + 2) % 3]));
  } else {
    s->nearest = (Vec3){0, 0, 0};
    for (int i = 0; i < 4; i++) {
      Vec3 normal = triangle_normal(p[(i + 1) % 4], p[(i + 2) % 4], p[(i + 3) % 4]);
      s->weights[i] = (i % 2 ? -1 : 1) * vec3_dot(normal, p[(i + 1) % 4]);
    }
  }
}

static Simplex without(Simplex s, int corner) {
  s.count--;
  s.gaps[corner] = s.gaps[s.count];
  s.on_b[corner] = s.on_b[s.count];
  return s;
}

static double squared_distance(const Simplex *s) { return vec3_dot(s->nearest, s->nearest); }

/* The part of the simplex that holds its nearest point to the origin. */
static Simplex nearest_part(Simplex s) {
  project(&s);
  double total = 0;
  for (int i = 0; i < s.count; i++) total += s.weights[i];
  Simplex best = s;
  bool inside = true;
  for (int i = 0; i < s.count; i++) {
    if (total != 0 && (s.weights[i] /= total) > 0) continue;
    Simplex part = nearest_part(without(s, i));
    if (inside || squared_distance(&part) < squared_distance(&best)) best = part;
    inside = false;
  }
  return inside ? s : best;
}

/* Adds the difference that lies furthest along `direction`, and returns it. */
static Vec3 extend(Simplex *s, const Solid *a, const Solid *b, Vec3 direction) {
  s->on_b[s->count] = sandbox_support(b, vec3_negate(direction));
  s->gaps[s->count] = vec3_sub(sandbox_support(a, direction), s->on_b[s->count]);
  return s->gaps[s->count++];
}

double sandbox_tolerance(const Solid *a, const Solid *b) {
  return 1e-13 *
         (sandbox_reach(a) + vec3_length(a->middle) + sandbox_reach(b) + vec3_length(b->middle));
}

static Vec3 longest_edge(const Simplex *s) {
  Vec3 longest = {0, 0, 0};
  for (int i = 0; i < s->count; i++) {
    Vec3 edge = vec3_sub(s->gaps[i], s->gaps[(i + 1) % s->count]);
    if (vec3_dot(edge, edge) > vec3_dot(longest, longest)) longest = edge;
  }
  return longest;
}

Nearest sandbox_nearest(const Solid *a, const Solid *b, double limit) {
  return sandbox_nearest_within(a, b, limit, sandbox_tolerance(a, b));
}

Nearest sandbox_nearest_within(const Solid *a, const Solid *b, double limit, double tolerance) {
  double proven = 0;
  Vec3 normal = {0, 0, 0};
  Simplex s = {.count = 0};
  extend(&s, a, b, vec3_sub(b->pos, a->pos));
  s = nearest_part(s);
  for (int step = 0, idle = 0; step < MAX_STEPS && idle < MAX_IDLE_STEPS && s.count < 4; step++) {
    double distance = vec3_length(s.nearest);
    if (distance <= tolerance) break;
    Vec3 towards = vec3_divide(s.nearest, -distance);
    Simplex next = s;
    double apart = -vec3_dot(towards, extend(&next, a, b, towards));
    if (apart > proven) normal = vec3_negate(towards);
    proven = fmax(proven, apart);
    if (proven > limit || distance - proven <= tolerance) break;
    next = nearest_part(next);
    double gain = distance - vec3_length(next.nearest);
    if (!(gain > -tolerance)) break;
    idle = gain > 0 ? 0 : idle + 1;
    if (next.count == 4 && proven > 0) break; /* only rounding puts the origin inside */
    s = next;
  }
  Nearest result = {.gap = s.nearest, .proven = proven, .normal = normal, .edge = longest_edge(&s)};
  for (int i = 0; i < s.count; i++) result.on_b = vec3_moved(result.on_b, s.on_b[i], s.weights[i]);
  return result;
}
