/* Private. Collision detection. Every normal pushes `a` out of `b`. */
#ifndef SANDBOX_COLLIDE_H
#define SANDBOX_COLLIDE_H

#include "sandbox.h"
#include "solid.h"

enum { MAX_PAIR_CONTACTS = 8, MAX_CANDIDATES = 64 };

/* Two planes have no deepest point, and two meshes have no inside. */
static inline bool sandbox_can_collide(ShapeKind a, ShapeKind b) {
  return a != b || (a != SHAPE_PLANE && a != SHAPE_MESH);
}

/* Writes up to MAX_PAIR_CONTACTS contacts, the deepest first, and returns how many. Solids that
   are within `margin` of each other touch, with a depth of 0. */
int sandbox_collide(const Solid *a, const Solid *b, double margin, Contact *contacts);

/* Fills the world's `contacts`, in an order that depends on the structs alone. */
bool sandbox_find_contacts(World *world);

/* ---- Pairs of convex solids: nearest.c and depth.c ---- */

/* A length below which rounding hides the difference, for this pair. */
double sandbox_tolerance(const Solid *a, const Solid *b);

/* The nearest points of two cores. */
typedef struct Nearest {
  Vec3 on_b, gap; /* the point on `a` is their sum */
  double proven;  /* the cores are at least this far apart; not positive if they may overlap */
  Vec3 normal;    /* the direction that proves it; zero if none does */
  Vec3 edge;      /* the longest in the simplex that the search ended on */
} Nearest;

/* Gives up once they are proven to be further apart than `limit`. */
Nearest sandbox_nearest(const Solid *a, const Solid *b, double limit);
Nearest sandbox_nearest_within(const Solid *a, const Solid *b, double limit, double tolerance);

/* How far the core of `a` must move along `normal` to clear that of `b`. */
double sandbox_overlap_along(const Solid *a, const Solid *b, Vec3 normal);

/* The shortest move that parts them, if they touch. Its point is midway between the surfaces. */
bool sandbox_penetration(const Solid *a, const Solid *b, Contact *contact);

/* ---- Contacts enough to rest on: patch.c and manifold.c ---- */

/* Beside a true contact, a point that is this near to the surface counts as on it. Otherwise the
   solver's rounding would lift a corner, which would then fall for a whole step. */
#define SKIN 1e-6

enum { MAX_PATCH_POINTS = 32, MAX_PATCHES = 6 };

/* A flat piece of a core's surface: a point, a segment or a convex polygon. */
typedef struct Patch {
  Vec3 points[2 * MAX_PATCH_POINTS]; /* clipping may add as many again */
  int count;
  Vec3 normal; /* of a polygon */
} Patch;

/* Writes the pieces that best face `direction`, the very best first, and returns how many. */
int sandbox_patches(const Solid *solid, Vec3 direction, Patch patches[MAX_PATCHES]);

typedef struct Manifold {
  Contact contacts[MAX_CANDIDATES];
  int count;
  double size; /* of the smaller solid */
} Manifold;

/* Takes a contact, unless its depth says that it is clear of the surface. */
void sandbox_add_contact(Manifold *manifold, Contact contact);

/* Adds the corners of the area about `deepest` in which the two touch. */
void sandbox_add_area(Manifold *manifold, const Solid *a, const Solid *b, Contact deepest);

/* Keeps the deepest contact, and those that spread furthest from it and from each other. */
void sandbox_reduce(Manifold *manifold);

/* Adds the contacts of a convex solid with a mesh. */
void sandbox_collide_mesh(Manifold *manifold, const Solid *convex, const Solid *mesh);

#endif
