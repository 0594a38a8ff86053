/* Private. Distances and sweeps, which take two solids apart into pairs of pieces. A piece is a
   convex solid, a plane, or one triangle of a mesh. */
#ifndef SANDBOX_PIECES_H
#define SANDBOX_PIECES_H

#include "collide.h"

typedef struct PieceVisitor {
  /* Whether pieces within these boxes, in the world's axes, can matter. */
  bool (*reaches)(void *context, Extent a, Extent b);
  void (*visit)(void *context, const Solid *a, const Solid *b);
  void *context;
} PieceVisitor;

void sandbox_walk_pieces(const Solid *a, const Solid *b, const PieceVisitor *visitor);

typedef struct Separation {
  double distance; /* negative if they overlap */
  Vec3 normal;     /* from `b` towards `a` */
  Vec3 on_b;
} Separation;

/* Of two pieces. The plane of its normal parts them by at least its distance. */
Separation sandbox_separation(const Solid *a, const Solid *b);

/* Pieces that overlap by less than this only touch: the search for a depth is no finer. */
static inline double sandbox_touch_depth(const Solid *a, const Solid *b) {
  return 100 * sandbox_tolerance(a, b) + 1e-14 * vec3_length(vec3_sub(a->pos, b->pos));
}

/* False if the solids overlap. */
bool sandbox_distance(const Solid *a, const Solid *b, Gap *gap);

/* One solid's motion, and the first hit so far. */
typedef struct Sweep {
  Vec3 direction;
  double length;
  double slack; /* a piece that it enters no deeper than this is not hit */
  bool found;
  bool on_face; /* the hit is not at an edge or a corner of a triangle */
  double travel;
  SweepHit hit;
} Sweep;

/* Takes the hit of `a` on `b`, if it is the first so far. */
void sandbox_sweep(Sweep *sweep, const Solid *a, const Solid *b);

#endif
