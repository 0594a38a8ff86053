/* Private. A convex polytope that grows by one point at a time. Points are rounded to a grid, on
   which every test is exact: in floating point, nearly level facets would tear its surface. */
#ifndef SANDBOX_POLYTOPE_H
#define SANDBOX_POLYTOPE_H

#include "algebra.h"
#include "wide.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Facet {
  size_t corners[3];
  Wide exact_normal[3];
  Vec3 normal;     /* outward */
  double distance; /* of its plane from the origin; negative if the origin is outside */
} Facet;

typedef struct Polytope {
  double grid;
  struct Corner *corners;
  Facet *facets;
  struct Edge *rim; /* of the hole that is being filled */
  size_t corner_count, facet_count, rim_count;
  size_t corner_capacity, facet_capacity, rim_capacity;
} Polytope;

/* Starts with a tetrahedron. No coordinate, now or later, may be beyond `bound`. False if it is
   flat or memory is short; it must be freed in any case. */
bool sandbox_polytope_init(Polytope *p, const Vec3 points[4], double bound);
void sandbox_polytope_free(Polytope *p);

/* False if the point is not outside, or memory is short. */
bool sandbox_polytope_add(Polytope *p, Vec3 point);

const Facet *sandbox_nearest_facet(const Polytope *p);

/* A facet's normal, of any length, from its corners as they were before rounding. */
Vec3 sandbox_unrounded_normal(const Polytope *p, const Facet *facet);

#endif
