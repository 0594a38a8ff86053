/* The first hit of a solid that moves in a straight line. Each step takes it to the plane that
   parts it from the obstacle, so it never passes the hit. That is Newton's method on a convex
   function: a few steps find a square hit, and some tens the finest graze. */
#include "pieces.h"

enum { MAX_STEPS = 100 };

/* Hits that are nearer to each other than this are at one moment. */
#define SAME_TRAVEL 1e-9

/* The least cosine between a triangle's normal and a hit on its face. */
#define ON_FACE (1 - 1e-9)

static double farthest(const Sweep *sweep) {
  return (sweep->found ? sweep->travel : sweep->length) + SAME_TRAVEL;
}

static bool reaches(void *context, Extent a, Extent b) {
  const Sweep *sweep = context;
  double first = 0, last = farthest(sweep);
  for (int axis = 0; axis < 3; axis++) {
    double low = vec3_part(b.low, axis) - vec3_part(a.high, axis) - SKIN;
    double high = vec3_part(b.high, axis) - vec3_part(a.low, axis) + SKIN;
    double rate = vec3_part(sweep->direction, axis);
    if (rate == 0 && (low > 0 || high < 0)) return false;
    if (rate == 0) continue;
    first = fmax(first, fmin(low / rate, high / rate));
    last = fmin(last, fmax(low / rate, high / rate));
  }
  return first <= last;
}

/* Moves `a` until it touches `b`, and returns how far. Infinite if it never does. `touch` begins as
   their separation, and keeps the normal of the last plane: one taken at no distance is noise. */
static double advance(const Sweep *sweep, Solid *a, const Solid *b, Separation *touch) {
  double travel = 0, rounding = sandbox_tolerance(a, b) / 100;
  for (int step = 0; step < MAX_STEPS && touch->distance > rounding; step++) {
    Vec3 normal = touch->normal;
    double closing = -vec3_dot(normal, sweep->direction);
    if (closing <= 0) return INFINITY;
    travel += touch->distance / closing;
    if (travel > farthest(sweep)) return INFINITY;
    a->pos = vec3_moved(a->pos, sweep->direction, touch->distance / closing);
    *touch = sandbox_separation(a, b);
    if (touch->distance <= rounding) touch->normal = normal;
  }
  return travel;
}

/* How deep the volume that `a` sweeps out from here overlaps `b`. */
static double swept_depth(const Solid *a, const Solid *b, Vec3 direction, double length) {
  Solid swept = *a;
  if (a->kind == SHAPE_PLANE || b->kind == SHAPE_PLANE) {
    swept.pos = vec3_moved(a->pos, direction, length);
    return -sandbox_separation(&swept, b).distance;
  }
  Vec3 motion = vec3_scale(direction, fmin(length, 2 * (sandbox_reach(a) + sandbox_reach(b))));
  swept.motion = &motion;
  return -sandbox_separation(&swept, b).distance;
}

/* Where they meet. It is found across a small gap, since a touch has no nearest points. */
static Vec3 point_of(const Solid *a, const Solid *b, Separation touch) {
  Solid parted = *a;
  parted.pos = vec3_moved(a->pos, touch.normal, SKIN - touch.distance);
  return sandbox_separation(&parted, b).on_b;
}

static bool is_on_face(const Solid *piece, Vec3 normal) {
  return piece->kind != SHAPE_MESH ||
         fabs(vec3_dot(sandbox_triangle_normal(piece), normal)) >= ON_FACE;
}

static void visit(void *context, const Solid *a, const Solid *b) {
  Sweep *sweep = context;
  Solid moved = *a;
  Separation touch = sandbox_separation(a, b);
  double depth = fmax(0, -touch.distance), travel = advance(sweep, &moved, b, &touch);
  if (isinf(travel) || isinf(depth)) return;
  /* Where triangles are hit at once, the normal of a face is truer than that of an inner edge. */
  bool on_face = is_on_face(b, touch.normal);
  bool ties = sweep->found && travel > sweep->travel - SAME_TRAVEL;
  if (ties && (sweep->on_face || !on_face)) return;
  /* A touch is a hit only if the motion goes on into the piece. One at the very end counts. */
  double least = sandbox_touch_depth(a, b), rest = sweep->length - travel + 10 * least;
  if (swept_depth(&moved, b, sweep->direction, rest) <= depth + sweep->slack + least) return;
  sweep->found = true;
  sweep->on_face = on_face;
  sweep->travel = travel;
  sweep->hit = (SweepHit){b->body->id, fmin(1, travel / sweep->length), point_of(&moved, b, touch),
                          touch.normal};
}

void sandbox_sweep(Sweep *sweep, const Solid *a, const Solid *b) {
  /* The work is done about `b`, so that distance from the world's origin costs no precision. */
  Solid first = *a, second = *b;
  first.pos = vec3_sub(a->pos, b->pos);
  second.pos = (Vec3){0, 0, 0};
  sandbox_walk_pieces(&first, &second, &(PieceVisitor){reaches, visit, sweep});
  if (sweep->hit.body == b->body->id) sweep->hit.point = vec3_add(sweep->hit.point, b->pos);
}
