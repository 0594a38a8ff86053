/* The shortest move that parts two convex solids. If their cores are apart, the nearest points give
   it. If not, it ends on the surface of the set of differences between their points: a polytope
   grows within that set until its nearest facet to the origin can be pushed no further. */
#include "backend.h"
#include "collide.h"

#include <stdlib.h>

/* A curve has no last corner. Its depth is found to this share of the cylinder's size. */
#define CURVE_TOLERANCE 1e-10

/* Lengths within this many tolerances of zero give no trustworthy direction. */
#define DIRECTION_MARGIN 1e3

typedef struct Facet {
  size_t corners[3];
  Vec3 normal;
  double distance;
} Facet;

typedef struct Edge {
  size_t from, to;
} Edge;

typedef struct Polytope {
  Vec3 *points;
  Facet *facets;
  Edge *rim; /* of the hole that is being filled */
  size_t point_count, facet_count, rim_count;
  size_t point_capacity, facet_capacity, rim_capacity;
} Polytope;

static Vec3 difference(const Solid *a, const Solid *b, Vec3 direction) {
  return vec3_sub(sandbox_support(a, direction), sandbox_support(b, vec3_negate(direction)));
}

double sandbox_overlap_along(const Solid *a, const Solid *b, Vec3 normal) {
  return -vec3_dot(normal, difference(a, b, vec3_negate(normal)));
}

/* Makes room for one more point, whichever facets it replaces. */
static bool reserve(Polytope *p) {
  size_t edges = 3 * p->facet_count + 4;
  Vec3 *points = sandbox_reserve(p->points, &p->point_capacity, p->point_count + 4, sizeof(Vec3));
  if (points) p->points = points;
  Facet *facets = sandbox_reserve(p->facets, &p->facet_capacity, edges, sizeof(Facet));
  if (facets) p->facets = facets;
  Edge *rim = sandbox_reserve(p->rim, &p->rim_capacity, edges, sizeof(Edge));
  if (rim) p->rim = rim;
  return points && facets && rim;
}

static void add_facet(Polytope *p, size_t a, size_t b, size_t c) {
  Vec3 normal = vec3_normalized(triangle_normal(p->points[a], p->points[b], p->points[c]));
  double distance = vec3_dot(normal, normal) > 0 ? vec3_dot(normal, p->points[a]) : INFINITY;
  p->facets[p->facet_count++] = (Facet){{a, b, c}, normal, distance};
}

/* An edge between two facets that both go is not on the rim. */
static void toggle_edge(Polytope *p, size_t from, size_t to) {
  for (size_t i = 0; i < p->rim_count; i++)
    if (p->rim[i].from == to && p->rim[i].to == from) {
      p->rim[i] = p->rim[--p->rim_count];
      return;
    }
  p->rim[p->rim_count++] = (Edge){from, to};
}

/* False if rounding has torn the surface, which Euler's formula shows. */
static bool add_point(Polytope *p, Vec3 point, double tolerance) {
  p->rim_count = 0;
  for (size_t i = p->facet_count; i-- > 0;) {
    Facet *facet = &p->facets[i];
    if (vec3_dot(facet->normal, point) - facet->distance <= tolerance) continue;
    for (int k = 0; k < 3; k++) toggle_edge(p, facet->corners[k], facet->corners[(k + 1) % 3]);
    *facet = p->facets[--p->facet_count];
  }
  p->points[p->point_count] = point;
  for (size_t i = 0; i < p->rim_count; i++)
    add_facet(p, p->rim[i].from, p->rim[i].to, p->point_count);
  p->point_count++;
  return p->facet_count >= 4 && p->facet_count <= 2 * p->point_count;
}

static const Facet *nearest_facet(const Polytope *p) {
  const Facet *nearest = p->facets;
  for (size_t i = 1; i < p->facet_count; i++)
    if (p->facets[i].distance < nearest->distance) nearest = &p->facets[i];
  return nearest;
}

/* Finds the difference that is furthest from `from` along or against one of `directions`. */
static double spread(const Solid *a, const Solid *b, Vec3 from, const Vec3 *directions, int count,
                     Vec3 *found) {
  double most = 0;
  *found = from;
  for (int i = 0; i < 2 * count; i++) {
    Vec3 direction = vec3_scale(directions[i / 2], i % 2 ? -1 : 1);
    Vec3 point = difference(a, b, direction);
    double along = vec3_dot(direction, vec3_sub(point, from));
    if (along <= most) continue;
    most = along;
    *found = point;
  }
  return most;
}

/* Finds a wide tetrahedron of differences. If they are all in one plane there is none, and `normal`
   is that of the plane. */
static bool find_tetrahedron(const Solid *a, const Solid *b, Vec3 p[4], Vec3 *normal) {
  double least = DIRECTION_MARGIN * sandbox_tolerance(a, b);
  *normal = vec3_axis(1);
  p[0] = difference(a, b, *normal);
  if (spread(a, b, p[0], a->axes, 3, &p[1]) <= least) return false;
  Vec3 line = vec3_normalized(vec3_sub(p[1], p[0]));
  *normal = vec3_perpendicular(line);
  if (spread(a, b, p[0], (Vec3[]){*normal, vec3_cross(line, *normal)}, 2, &p[2]) <= least)
    return false;
  *normal = vec3_normalized(triangle_normal(p[0], p[1], p[2]));
  return spread(a, b, p[0], normal, 1, &p[3]) > least;
}

static void start(Polytope *p, const Vec3 corners[4], Vec3 base_normal) {
  for (int i = 0; i < 4; i++) p->points[p->point_count++] = corners[i];
  size_t left = vec3_dot(base_normal, vec3_sub(corners[3], corners[0])) < 0 ? 1 : 2;
  size_t right = 3 - left;
  add_facet(p, 0, left, right);
  add_facet(p, left, 0, 3);
  add_facet(p, right, left, 3);
  add_facet(p, 0, right, 3);
}

static double curve_tolerance(const Solid *solid) {
  return solid->kind == SHAPE_CYLINDER ? CURVE_TOLERANCE * solid->half.x : 0;
}

/* Every direction tried does part the cores, so the best of them is safe to return at any time. */
static void expand(Polytope *p, const Solid *a, const Solid *b, Contact *best) {
  double tolerance = sandbox_tolerance(a, b), goal = curve_tolerance(a) + curve_tolerance(b);
  for (size_t steps = 256 + 4 * (a->point_count + b->point_count); steps > 0; steps--) {
    Facet facet = *nearest_facet(p);
    if (isinf(facet.distance)) return;
    Vec3 point = difference(a, b, facet.normal);
    double overlap = vec3_dot(facet.normal, point);
    if (overlap < best->depth)
      *best = (Contact){.normal = vec3_negate(facet.normal), .depth = overlap};
    if (best->depth - facet.distance <= 2 * tolerance + goal) return;
    if (!reserve(p) || !add_point(p, point, tolerance)) return;
  }
}

static void prefer(const Solid *a, const Solid *b, Vec3 direction, Contact *best) {
  double slack = 2 * (sandbox_tolerance(a, b) + curve_tolerance(a) + curve_tolerance(b));
  if (vec3_length(direction) < 1e-9) return;
  Vec3 normal =
      vec3_scale(vec3_normalized(direction), copysign(1, vec3_dot(direction, best->normal)));
  double overlap = sandbox_overlap_along(a, b, normal);
  if (overlap <= best->depth + slack) *best = (Contact){.normal = normal, .depth = overlap};
}

/* Beside a curve the search only comes near to the normal, so that a body at rest would creep. This
   tries those that have a closed form: out from an axis, across two axes, and of a face. */
static void polish(const Solid *a, const Solid *b, Contact *best) {
  prefer(a, b, vec3_across(vec3_sub(a->pos, b->pos), (a->kind == SHAPE_CYLINDER ? a : b)->axes[1]),
         best);
  prefer(a, b, vec3_cross(a->axes[1], b->axes[1]), best);
  Patch patches[MAX_PATCHES];
  sandbox_patches(a, vec3_negate(best->normal), patches);
  prefer(a, b, patches->normal, best);
  sandbox_patches(b, best->normal, patches);
  prefer(a, b, patches->normal, best);
}

/* The normal and the depth for cores that overlap. */
static Contact part_cores(const Solid *a, const Solid *b) {
  Vec3 corners[4];
  Contact best = {0};
  bool has_volume = find_tetrahedron(a, b, corners, &best.normal);
  best.depth = sandbox_overlap_along(a, b, best.normal);
  if (!has_volume) return best;
  Polytope polytope = {0};
  if (reserve(&polytope)) {
    start(&polytope, corners, best.normal);
    expand(&polytope, a, b, &best);
  }
  free(polytope.points);
  free(polytope.facets);
  free(polytope.rim);
  if (a->kind == SHAPE_CYLINDER || b->kind == SHAPE_CYLINDER) polish(a, b, &best);
  return best;
}

/* Where the cores would last touch, if `a` were pushed out. */
static Vec3 parting_point(const Solid *a, const Solid *b, Contact cores) {
  Solid parted = *a;
  double gap = 1e-3 * fmin(sandbox_reach(a), sandbox_reach(b));
  parted.pos = vec3_moved(a->pos, cores.normal, cores.depth + gap);
  return sandbox_nearest(&parted, b, INFINITY).on_b;
}

bool sandbox_penetration(const Solid *a, const Solid *b, Contact *contact) {
  double tolerance = sandbox_tolerance(a, b), radii = a->radius + b->radius;
  Nearest nearest = sandbox_nearest(a, b, radii + tolerance);
  if (nearest.proven > radii + tolerance) return false;
  double distance = vec3_length(nearest.gap);
  Contact cores = {.normal = vec3_normalized(nearest.gap), .depth = -distance};
  bool apart = nearest.proven > 0 && distance > DIRECTION_MARGIN * tolerance;
  if (!apart) cores = part_cores(a, b);
  if (!(cores.depth + radii >= -tolerance)) return false;
  double depth = fmax(0, cores.depth + radii);
  Vec3 on_b = apart ? nearest.on_b : parting_point(a, b, cores);
  *contact = (Contact){.point = vec3_moved(on_b, cores.normal, b->radius - depth / 2),
                       .normal = cores.normal,
                       .depth = depth};
  return true;
}
