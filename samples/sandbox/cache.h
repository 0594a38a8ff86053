/* Private. What is worked out once for each mesh. */
#ifndef SANDBOX_CACHE_H
#define SANDBOX_CACHE_H

#include "algebra.h"
#include "mesh.h"

typedef struct Extent {
  Vec3 low, high;
} Extent;

typedef struct Face {
  Vec3 normal;
  double offset;
  const Triangle *fan;
  uint32_t size;
} Face;

typedef struct TreeItem {
  double key;
  uint32_t triangle;
} TreeItem;

typedef struct MeshCache {
  Extent extent;
  Face *faces;     /* of a hull */
  HullShape solid; /* how its mass is spread */
  double volume;
  TreeItem *items; /* of a surface: its triangles, in the tree's order */
  Extent *nodes;   /* node i covers a run of items, and nodes 2i + 1 and 2i + 2 its halves */
} MeshCache;

/* These return false after writing the reason to `error`. */
bool sandbox_check_points(char *error, const char *name, const Vec3 *points, size_t count);
/* Checks the mesh and makes its cache, unless it has one. */
bool sandbox_mesh_prepare(char *error, Mesh *mesh);
/* Makes `copy` a prepared mesh with arrays of its own. */
bool sandbox_mesh_copy(char *error, Mesh *copy, const Mesh *mesh);

/* The same on the heap, or NULL. */
Mesh *sandbox_mesh_clone(char *error, const Mesh *mesh);
void sandbox_mesh_release(Mesh *mesh);

/* Fills in `faces` and `solid`. False if the hull is too thin to have an inside. */
bool sandbox_measure_hull(const Mesh *mesh);

/* Fills in `items` and `nodes`. */
void sandbox_build_tree(const Mesh *mesh);

typedef struct TreeVisitor {
  bool (*reaches)(void *context, Extent extent);
  void (*visit)(void *context, const Vec3 corners[3]);
  void *context;
} TreeVisitor;

/* Visits the triangles within the extents that the visitor reaches, in a fixed order. */
void sandbox_walk_tree(const Mesh *mesh, const TreeVisitor *visitor);

Extent sandbox_extent_with(Extent extent, Vec3 point);

static inline bool sandbox_extents_meet(const Extent *a, const Extent *b) {
  return a->low.z <= b->high.z && b->low.z <= a->high.z && a->low.y <= b->high.y &&
         b->low.y <= a->high.y && a->low.x <= b->high.x && b->low.x <= a->high.x;
}

#endif
