/* How far apart two solids are. */
#include "pieces.h"

/* Planes whose normals differ by less than this angle are parallel. */
#define PARALLEL_PLANES 1e-12

enum { REFINING_ROUNDS = 8 };

static Separation from_plane(const Solid *a, const Solid *plane) {
  Vec3 normal = plane->axes[1], lowest = a->pos;
  if (a->kind != SHAPE_PLANE)
    lowest = sandbox_support(a, vec3_negate(normal));
  else if (vec3_length(vec3_add(a->axes[1], normal)) > PARALLEL_PLANES)
    return (Separation){-INFINITY, normal, plane->pos};
  double height = vec3_dot(normal, vec3_sub(lowest, plane->pos));
  return (Separation){height - a->radius, normal, vec3_moved(lowest, normal, -height)};
}

static Separation reversed(Separation s) {
  return (Separation){s.distance, vec3_sub((Vec3){0, 0, 0}, s.normal),
                      vec3_moved(s.on_b, s.normal, s.distance)};
}

/* Takes `direction` as the normal, if it shows the cores to be further apart. */
static void try_normal(Separation *s, const Solid *a, const Solid *b, Vec3 direction) {
  if (vec3_length(direction) == 0) return;
  Vec3 normal = vec3_normalized(direction);
  double distance = -sandbox_overlap_along(a, b, normal);
  if (distance > s->distance) *s = (Separation){distance, normal, s->on_b};
}

/* Across a narrow gap, rounding tilts the normal, and a long edge magnifies the tilt. So the normal
   is also tried at a right angle to the edge that the search ended on. */
static Separation between_cores(const Solid *a, const Solid *b, double *most) {
  Nearest nearest = sandbox_nearest_within(a, b, INFINITY, sandbox_tolerance(a, b) / 100);
  Separation s = {-INFINITY, vec3_axis(1), nearest.on_b};
  *most = vec3_length(nearest.gap);
  Vec3 edge = vec3_normalized(nearest.edge);
  try_normal(&s, a, b, nearest.gap);
  try_normal(&s, a, b, vec3_across(nearest.gap, edge));
  try_normal(&s, a, b, nearest.normal);
  try_normal(&s, a, b, vec3_across(nearest.normal, edge));
  return s;
}

/* A search may stop early on a curve, or across a narrow gap. Cores that are set further apart
   along the normal give a better one. A round gains most when that gap is small beside the radius
   of the curve. */
static void refine(Separation *s, const Solid *a, const Solid *b, double enough) {
  double unused, gap = 0.02 * fmin(sandbox_reach(a), sandbox_reach(b));
  for (int round = 0; round < REFINING_ROUNDS && s->distance < enough; round++) {
    Solid parted = *a;
    parted.pos = vec3_moved(a->pos, s->normal, gap - fmin(0, s->distance));
    Separation wide = between_cores(&parted, b, &unused);
    double before = s->distance;
    try_normal(s, a, b, wide.normal);
    if (s->distance > before) s->on_b = wide.on_b;
    gap /= 3;
  }
}

static Separation of_cores(const Solid *a, const Solid *b) {
  double most;
  Separation s = between_cores(a, b, &most);
  Solid first = *a, second = *b;
  first.radius = second.radius = 0;
  Contact overlap;
  bool overlaps = s.distance <= 0 && sandbox_penetration(&first, &second, &overlap);
  if (overlaps)
    s = (Separation){-overlap.depth, overlap.normal,
                     vec3_moved(overlap.point, overlap.normal, overlap.depth / 2)};
  bool curved = a->kind == SHAPE_CYLINDER || b->kind == SHAPE_CYLINDER;
  if (curved || !overlaps) refine(&s, a, b, most - sandbox_tolerance(a, b));
  if (!overlaps) s.distance = fmax(0, s.distance);
  return s;
}

Separation sandbox_separation(const Solid *a, const Solid *b) {
  if (b->kind == SHAPE_PLANE) return from_plane(a, b);
  if (a->kind == SHAPE_PLANE) return reversed(from_plane(b, a));
  Separation cores = of_cores(a, b);
  return (Separation){cores.distance - a->radius - b->radius, cores.normal,
                      vec3_moved(cores.on_b, cores.normal, b->radius)};
}

typedef struct Search {
  Separation best;
  double radius; /* pieces that are further apart are left for a wider search */
  bool overlap;
} Search;

static double box_distance(Extent a, Extent b) {
  Vec3 before = vec3_sub(b.low, a.high), after = vec3_sub(a.low, b.high);
  return vec3_length((Vec3){fmax(0, fmax(before.x, after.x)), fmax(0, fmax(before.y, after.y)),
                            fmax(0, fmax(before.z, after.z))});
}

static bool reaches(void *context, Extent a, Extent b) {
  const Search *search = context;
  return !search->overlap &&
         box_distance(a, b) <= fmin(search->radius, fmax(0, search->best.distance));
}

static void visit(void *context, const Solid *a, const Solid *b) {
  Search *search = context;
  Separation found = sandbox_separation(a, b);
  search->overlap = found.distance < -sandbox_touch_depth(a, b);
  if (found.distance < search->best.distance) search->best = found;
}

/* A mesh's tree is walked in a fixed order. The search widens by steps, so that it does not look at
   every triangle on the way to the nearest. */
static Search search_outwards(const Solid *a, const Solid *b) {
  double size = fmin(sandbox_reach(a), sandbox_reach(b));
  Search search = {.best.distance = INFINITY};
  search.radius = box_distance(sandbox_bounds(a), sandbox_bounds(b));
  if (a->kind != SHAPE_MESH && b->kind != SHAPE_MESH) search.radius = INFINITY;
  double step = fmax(size / 16, SANDBOX_MIN_SIZE);
  do {
    search.radius = isinf(search.best.distance) ? search.radius + step : search.best.distance;
    sandbox_walk_pieces(a, b, &(PieceVisitor){reaches, visit, &search});
    step *= 4;
  } while (search.best.distance > search.radius && step < 1e3 * SANDBOX_MAX_POSITION);
  return search;
}

bool sandbox_distance(const Solid *a, const Solid *b, Gap *gap) {
  /* The work is done about `b`, so that distance from the world's origin costs no precision. */
  Solid first = *a, second = *b;
  first.pos = vec3_sub(a->pos, b->pos);
  second.pos = (Vec3){0, 0, 0};
  Search search = search_outwards(&first, &second);
  if (search.overlap || isinf(search.best.distance)) return false;
  gap->distance = fmax(0, search.best.distance);
  gap->normal = search.best.normal;
  gap->point_b = vec3_add(b->pos, search.best.on_b);
  gap->point_a = vec3_moved(gap->point_b, gap->normal, gap->distance);
  return true;
}
