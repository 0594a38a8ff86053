#include "polytope.h"

#include "backend.h"

#include <stdlib.h>

/* Coordinates this wide keep a determinant of their differences within 128 bits. */
enum { GRID_BITS = 40 };

typedef struct Corner {
  Vec3 point;
  int64_t at[3];
} Corner;

typedef struct Edge {
  size_t from, to;
} Edge;

static Corner on_grid(const Polytope *p, Vec3 point) {
  Vec3 v = vec3_divide(point, p->grid);
  return (Corner){point, {llround(v.x), llround(v.y), llround(v.z)}};
}

/* Makes room for one more point, whichever facets it replaces. */
static bool reserve(Polytope *p) {
  size_t count = p->corner_count + 4;
  Corner *corners = sandbox_reserve(p->corners, &p->corner_capacity, count, sizeof(Corner));
  if (corners) p->corners = corners;
  Facet *facets = sandbox_reserve(p->facets, &p->facet_capacity, 2 * count, sizeof(Facet));
  if (facets) p->facets = facets;
  Edge *rim = sandbox_reserve(p->rim, &p->rim_capacity, 6 * count, sizeof(Edge));
  if (rim) p->rim = rim;
  return corners && facets && rim;
}

static Facet make_facet(const Polytope *p, size_t first, size_t second, size_t third) {
  const int64_t *a = p->corners[first].at, *b = p->corners[second].at, *c = p->corners[third].at;
  Facet facet = {.corners = {first, second, third}};
  Wide *n = facet.exact_normal;
  for (int i = 0; i < 3; i++) {
    int j = (i + 1) % 3, k = (i + 2) % 3;
    n[i] = wide_add(wide_times(wide_of(b[j] - a[j]), c[k] - a[k]),
                    wide_times(wide_of(a[k] - b[k]), c[j] - a[j]));
  }
  facet.normal =
      vec3_normalized((Vec3){wide_to_double(n[0]), wide_to_double(n[1]), wide_to_double(n[2])});
  facet.distance =
      p->grid * vec3_dot(facet.normal, (Vec3){(double)a[0], (double)a[1], (double)a[2]});
  return facet;
}

/* 1 if `corner` is in front of the facet, -1 if it is behind, and 0 if it is in its plane. */
static int side_of(const Polytope *p, const Facet *facet, const Corner *corner) {
  const int64_t *base = p->corners[facet->corners[0]].at;
  Wide sum = {0};
  for (int i = 0; i < 3; i++)
    sum = wide_add(sum, wide_times(facet->exact_normal[i], corner->at[i] - base[i]));
  return wide_sign(sum);
}

bool sandbox_polytope_init(Polytope *p, const Vec3 points[4], double bound) {
  *p = (Polytope){.grid = ldexp(bound, -GRID_BITS)};
  if (!reserve(p)) return false;
  for (int i = 0; i < 4; i++) p->corners[p->corner_count++] = on_grid(p, points[i]);
  Facet base = make_facet(p, 0, 1, 2);
  int apex = side_of(p, &base, &p->corners[3]);
  size_t left = apex < 0 ? 1 : 2, right = 3 - left;
  p->facets[p->facet_count++] = make_facet(p, 0, left, right);
  p->facets[p->facet_count++] = make_facet(p, left, 0, 3);
  p->facets[p->facet_count++] = make_facet(p, right, left, 3);
  p->facets[p->facet_count++] = make_facet(p, 0, right, 3);
  return apex != 0;
}

void sandbox_polytope_free(Polytope *p) {
  free(p->corners);
  free(p->facets);
  free(p->rim);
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

bool sandbox_polytope_add(Polytope *p, Vec3 point) {
  if (!reserve(p)) return false;
  size_t added = p->corner_count++;
  p->corners[added] = on_grid(p, point);
  p->rim_count = 0;
  for (size_t i = p->facet_count; i-- > 0;) {
    Facet *facet = &p->facets[i];
    if (side_of(p, facet, &p->corners[added]) <= 0) continue;
    for (int k = 0; k < 3; k++) toggle_edge(p, facet->corners[k], facet->corners[(k + 1) % 3]);
    *facet = p->facets[--p->facet_count];
  }
  for (size_t i = 0; i < p->rim_count; i++)
    p->facets[p->facet_count++] = make_facet(p, p->rim[i].from, p->rim[i].to, added);
  return p->rim_count > 0;
}

const Facet *sandbox_nearest_facet(const Polytope *p) {
  const Facet *nearest = p->facets;
  for (size_t i = 1; i < p->facet_count; i++)
    if (p->facets[i].distance < nearest->distance) nearest = &p->facets[i];
  return nearest;
}

Vec3 sandbox_unrounded_normal(const Polytope *p, const Facet *facet) {
  const size_t *i = facet->corners;
  return triangle_normal(p->corners[i[0]].point, p->corners[i[1]].point, p->corners[i[2]].point);
}
