/* ODE gives a capsule and a box one contact, on which a lying capsule rocks for ever. This adds
   one at each end of the part of the capsule that is over the face it touches. */
#include "collide.h"

/* The cosine above which a contact's normal counts as that of a face. */
#define FACE_ALIGNMENT 0.999

/* The points `middle + t * direction`, for t from `low` to `high`, in the box's frame. */
typedef struct Segment {
  Vec3 middle, direction;
  double low, high;
} Segment;

static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static Segment capsule_axis(const Body *capsule, const Body *box) {
  Quat to_box = quat_conjugate(box->rot);
  double half = capsule->shape.capsule.height / 2 - capsule->shape.capsule.radius;
  return (Segment){quat_rotate(to_box, vec3_sub(capsule->pos, box->pos)),
                   quat_rotate(to_box, quat_rotate(capsule->rot, axes[1])), -half, half};
}

static double half_extent(const Body *box, int axis) {
  return vec3_dot(box->shape.box.size, axes[axis]) / 2;
}

/* Keeps the part that is within the box's extent along `axis`. False if that is no more than a
   point. */
static bool clip(Segment *segment, const Body *box, int axis) {
  double half = half_extent(box, axis);
  double start = vec3_dot(segment->middle, axes[axis]);
  double rate = vec3_dot(segment->direction, axes[axis]);
  if (rate == 0) return fabs(start) <= half && segment->low < segment->high;
  double first = (-half - start) / rate, second = (half - start) / rate;
  segment->low = fmax(segment->low, fmin(first, second));
  segment->high = fmin(segment->high, fmax(first, second));
  return segment->low < segment->high;
}

/* Writes a contact for each end that reaches the face on `side` (1 or -1) of `axis`. */
static int collide_ends(const Body *capsule, const Body *box, int axis, double side,
                        Contact *contacts) {
  Segment segment = capsule_axis(capsule, box);
  if (!clip(&segment, box, (axis + 1) % 3) || !clip(&segment, box, (axis + 2) % 3)) return 0;
  Vec3 normal = vec3_scale(axes[axis], side);
  double radius = capsule->shape.capsule.radius;
  int count = 0;
  for (int end = 0; end < 2; end++) {
    double t = end ? segment.high : segment.low;
    Vec3 centre = vec3_add(segment.middle, vec3_scale(segment.direction, t));
    double depth = half_extent(box, axis) + radius - vec3_dot(centre, normal);
    if (depth < 0) continue;
    Vec3 point = vec3_sub(centre, vec3_scale(normal, radius - depth / 2));
    contacts[count++] = (Contact){.point = vec3_add(box->pos, quat_rotate(box->rot, point)),
                                  .normal = quat_rotate(box->rot, normal),
                                  .depth = depth};
  }
  return count;
}

int sandbox_collide_capsule_box(const Solid *a, const Solid *b, Contact *contacts) {
  int count = sandbox_collide_by_ode(a, b, contacts);
  if (count != 1) return count;
  Vec3 normal = quat_rotate(quat_conjugate(b->body->rot), contacts[0].normal);
  for (int axis = 0; axis < 3; axis++) {
    double alignment = vec3_dot(normal, axes[axis]);
    if (fabs(alignment) < FACE_ALIGNMENT) continue;
    /* With one end touching, ODE's contact is that end or a deeper one at an edge. */
    if (collide_ends(a->body, b->body, axis, copysign(1, alignment), contacts + 1) == 2) return 3;
  }
  return 1;
}
