/* A body rocks for ever on one contact. This finds the corners of the area in which two solids
   touch, by clipping the piece of one that faces the other. */
#include "collide.h"

#include <string.h>

/* Contacts that are nearer than this share of the manifold's size are one. */
#define SAME_POINT 1e-4

/* The least cosine between segments that lie side by side. */
#define PARALLEL 0.999999

/* The least cosine between the contact's normal and that of a face to clip against. */
#define FACING 0.1

static double separation(const Manifold *manifold, const Contact *a, const Contact *b) {
  return vec3_length(vec3_sub(a->point, b->point)) / manifold->size +
         vec3_length(vec3_sub(a->normal, b->normal));
}

void sandbox_reduce(Manifold *manifold) {
  Contact *contacts = manifold->contacts;
  double worth[MAX_CANDIDATES];
  for (int i = 0; i < manifold->count; i++) worth[i] = contacts[i].depth;
  int kept = 0;
  for (; kept < manifold->count && kept < MAX_PAIR_CONTACTS; kept++) {
    int best = kept;
    for (int i = kept + 1; i < manifold->count; i++)
      if (worth[i] > worth[best]) best = i;
    if (kept && worth[best] < SAME_POINT) break;
    Contact chosen = contacts[best];
    contacts[best] = contacts[kept];
    worth[best] = worth[kept];
    contacts[kept] = chosen;
    for (int i = kept + 1; i < manifold->count; i++)
      worth[i] = fmin(kept ? worth[i] : INFINITY, separation(manifold, &contacts[i], &chosen));
  }
  manifold->count = kept;
}

void sandbox_add_contact(Manifold *manifold, Contact contact) {
  if (!(contact.depth >= -SKIN)) return;
  if (manifold->count == MAX_CANDIDATES) sandbox_reduce(manifold);
  contact.depth = fmax(0, contact.depth);
  manifold->contacts[manifold->count++] = contact;
}

/* Keeps the part of a segment or a polygon on the side of `through` that `inward` points to. */
static void clip(Patch *patch, Vec3 through, Vec3 inward) {
  Vec3 kept[4 * MAX_PATCH_POINTS];
  int count = 0;
  for (int i = 0; i < patch->count; i++) {
    Vec3 from = patch->points[i], to = patch->points[(i + 1) % patch->count];
    double start = vec3_dot(inward, vec3_sub(from, through));
    double end = vec3_dot(inward, vec3_sub(to, through));
    if (start >= 0) kept[count++] = from;
    bool returning = patch->count == 2 && i == 1;
    if ((start >= 0) != (end >= 0) && !returning)
      kept[count++] = vec3_moved(from, vec3_sub(to, from), start / (start - end));
  }
  patch->count = count < 2 * MAX_PATCH_POINTS ? count : 2 * MAX_PATCH_POINTS;
  memcpy(patch->points, kept, patch->count * sizeof *kept);
}

static Vec3 heading(const Patch *segment) {
  return vec3_normalized(vec3_sub(segment->points[1], segment->points[0]));
}

/* Keeps the part of `patch` that lies over `base`, seen along `normal`. Returns base's normal. */
static Vec3 clip_to(Patch *patch, const Patch *base, Vec3 normal) {
  const Vec3 *p = base->points;
  if (base->count == 2) {
    clip(patch, p[0], heading(base));
    clip(patch, p[1], vec3_negate(heading(base)));
    return vec3_across(normal, heading(base));
  }
  Vec3 middle = {0, 0, 0};
  for (int i = 0; i < base->count; i++) middle = vec3_moved(middle, p[i], 1.0 / base->count);
  for (int i = 0; i < base->count; i++) {
    Vec3 side = vec3_cross(normal, vec3_sub(p[(i + 1) % base->count], p[i]));
    clip(patch, p[i], vec3_scale(side, copysign(1, vec3_dot(side, vec3_sub(middle, p[i])))));
  }
  return base->normal;
}

static double facing(const Patch *patch, Vec3 normal) {
  return patch->count < 3 ? 0 : fabs(vec3_dot(patch->normal, normal));
}

static void add_overlap(Manifold *manifold, const Solid *a, const Patch *of_a, const Solid *b,
                        const Patch *of_b, Contact deepest) {
  Vec3 n = deepest.normal;
  if (of_a->count < 2 || of_b->count < 2) return;
  if (of_a->count + of_b->count == 4 && fabs(vec3_dot(heading(of_a), heading(of_b))) < PARALLEL)
    return;
  bool on_b = of_a->count == 2 || (of_b->count > 2 && facing(of_b, n) >= facing(of_a, n));
  const Patch *base = on_b ? of_b : of_a;
  Patch patch = on_b ? *of_a : *of_b;
  Vec3 base_normal = clip_to(&patch, base, n);
  double slope = vec3_dot(base_normal, n);
  for (int i = 0; i < patch.count && fabs(slope) >= FACING; i++) {
    double height = vec3_dot(base_normal, vec3_sub(patch.points[i], base->points[0])) / slope;
    double depth = a->radius + b->radius + (on_b ? -height : height);
    Vec3 point = vec3_moved(patch.points[i], n, (b->radius - a->radius - height) / 2);
    sandbox_add_contact(
        manifold, (Contact){.point = point, .normal = n, .depth = fmin(depth, deepest.depth)});
  }
}

void sandbox_add_area(Manifold *manifold, const Solid *a, const Solid *b, Contact deepest) {
  if (a->kind == SHAPE_SPHERE || b->kind == SHAPE_SPHERE) return;
  Patch of_a[MAX_PATCHES], of_b[MAX_PATCHES];
  int a_count = sandbox_patches(a, vec3_negate(deepest.normal), of_a);
  int b_count = sandbox_patches(b, deepest.normal, of_b);
  for (int i = 0; i < a_count; i++)
    for (int j = 0; j < b_count; j++) add_overlap(manifold, a, &of_a[i], b, &of_b[j], deepest);
}
