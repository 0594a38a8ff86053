/* The shortest move that parts two convex solids. If their cores are apart, the nearest points give
   it. If not, it ends on the surface of the set of differences between their points: a polytope
   grows within that set until its nearest facet to the origin can be pushed no further. */
#include "collide.h"
#include "polytope.h"

/* A curve has no last corner. Its depth is found to this share of the cylinder's size. */
#define CURVE_TOLERANCE 1e-10

/* The most corners that a search adds: for a curve, and at all, since the time is their square. */
enum { CURVE_STEPS = 256, MAX_STEPS = 8192 };

/* Lengths within this many tolerances of zero give no trustworthy direction. */
#define DIRECTION_MARGIN 1e3

static Vec3 difference(const Solid *a, const Solid *b, Vec3 direction) {
  return vec3_sub(sandbox_support(a, direction), sandbox_support(b, vec3_negate(direction)));
}

double sandbox_overlap_along(const Solid *a, const Solid *b, Vec3 normal) {
  return -vec3_dot(normal, difference(a, b, vec3_negate(normal)));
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

static double curve_tolerance(const Solid *solid) {
  return solid->kind == SHAPE_CYLINDER ? CURVE_TOLERANCE * solid->half.x : 0;
}

/* Every direction tried does part the cores, so the best of them is an answer at any time. */
typedef struct Search {
  const Solid *a, *b;
  Contact best;
  double slack; /* depths that differ by less cannot be told apart */
} Search;

/* Takes the normal along or against `direction`, unless it is clearly worse. */
static void prefer(Search *s, Vec3 direction) {
  Vec3 normal = vec3_normalized(direction);
  double alignment = vec3_dot(normal, s->best.normal);
  if (alignment == 0) return;
  if (alignment < 0) normal = vec3_negate(normal);
  double overlap = sandbox_overlap_along(s->a, s->b, normal);
  if (overlap <= s->best.depth + s->slack) s->best = (Contact){.normal = normal, .depth = overlap};
}

static void expand(Search *s, Polytope *p) {
  size_t steps = CURVE_STEPS + 4 * (s->a->point_count + s->b->point_count);
  for (size_t i = 0; i < steps && i < MAX_STEPS; i++) {
    const Facet *facet = sandbox_nearest_facet(p);
    Vec3 point = difference(s->a, s->b, facet->normal);
    double overlap = vec3_dot(facet->normal, point);
    if (overlap < s->best.depth)
      s->best = (Contact){.normal = vec3_negate(facet->normal), .depth = overlap};
    if (s->best.depth - facet->distance <= s->slack || !sandbox_polytope_add(p, point)) break;
  }
  prefer(s, sandbox_unrounded_normal(p, sandbox_nearest_facet(p)));
}

/* Beside a curve the search only comes near to the normal, so that a body at rest would creep. This
   tries those that have a closed form: out from an axis, across two axes, and of a face. */
static void polish(Search *s) {
  const Solid *a = s->a, *b = s->b;
  prefer(s, vec3_across(vec3_sub(a->pos, b->pos), (a->kind == SHAPE_CYLINDER ? a : b)->axes[1]));
  prefer(s, vec3_cross(a->axes[1], b->axes[1]));
  Patch patches[MAX_PATCHES];
  sandbox_patches(a, vec3_negate(s->best.normal), patches);
  prefer(s, patches->normal);
  sandbox_patches(b, s->best.normal, patches);
  prefer(s, patches->normal);
}

static double greatest_coordinate(const Solid *a, const Solid *b) {
  Vec3 unused;
  return spread(a, b, (Vec3){0, 0, 0}, (Vec3[]){vec3_axis(0), vec3_axis(1), vec3_axis(2)}, 3,
                &unused);
}

/* The normal and the depth for cores that overlap. */
static Contact part_cores(const Solid *a, const Solid *b) {
  Vec3 corners[4];
  Search s = {.a = a, .b = b};
  bool has_volume = find_tetrahedron(a, b, corners, &s.best.normal);
  s.best.depth = sandbox_overlap_along(a, b, s.best.normal);
  if (!has_volume) return s.best;
  Polytope polytope;
  if (sandbox_polytope_init(&polytope, corners, greatest_coordinate(a, b))) {
    s.slack = 2 * polytope.grid + curve_tolerance(a) + curve_tolerance(b);
    expand(&s, &polytope);
  }
  sandbox_polytope_free(&polytope);
  if (a->kind == SHAPE_CYLINDER || b->kind == SHAPE_CYLINDER) polish(&s);
  return s.best;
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
