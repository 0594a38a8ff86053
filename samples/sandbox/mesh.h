/* The geometry of hulls and triangle meshes, which any number of bodies may share. */
#ifndef SANDBOX_MESH_H
#define SANDBOX_MESH_H

#include "body.h"

#include <stddef.h>

#define SANDBOX_MAX_POINTS 1000000
#define SANDBOX_MAX_TRIANGLES 2000000

/// Three indices of vertices, which count from 0.
typedef struct Triangle {
  uint32_t a, b, c;
} Triangle;

struct MeshCache;

/// Triangles about a body's origin. It never changes once it is made.
typedef struct Mesh {
  const Vec3 *vertices ALB(owned, len(vertex_count));
  size_t vertex_count;
  /// Those of a hull turn anticlockwise, seen from outside.
  const Triangle *triangles ALB(owned, len(triangle_count));
  size_t triangle_count;
  /// Only a hull has faces. Each is a fan of this many triangles, after those of the face before.
  const uint32_t *faces ALB(owned, len(face_count));
  size_t face_count;
  struct MeshCache *cache ALB(skip); ///< Private. A world makes it again when it is NULL.
} Mesh;

/// The convex hull of any points that do not lie in one plane, or NULL with the reason in `error`.
Mesh *mesh_new_hull(const Vec3 *points ALB(len(count)), size_t count,
                                           char *error ALB(out, len(SANDBOX_ERROR_SIZE)))
                                               ALB(owned(mesh_free));

/// A surface of two-sided triangles, or NULL with the reason in `error`.
Mesh *mesh_new(const Vec3 *vertices ALB(len(vertex_count)), size_t vertex_count,
    const Triangle *triangles ALB(len(triangle_count)), size_t triangle_count,
                                  char *error ALB(out, len(SANDBOX_ERROR_SIZE)))
                                      ALB(owned(mesh_free));

/// The same from the bytes of those two arrays, which a script can pass as strings.
Mesh *mesh_new_packed(const uint8_t *vertices ALB(len(vertex_bytes)), size_t vertex_bytes,
    const uint8_t *triangles ALB(len(triangle_bytes)), size_t triangle_bytes,
                                 char *error ALB(out, len(SANDBOX_ERROR_SIZE)))
                                     ALB(owned(mesh_free));

/// A surface over a grid of heights, which is centred on the origin. Each row has `columns` heights
/// along X, and the rows follow each other along Z. NULL with the reason in `error`.
Mesh *mesh_new_heightfield(const double *heights ALB(len(count)), size_t count, size_t columns,
                                                     double spacing,
                                                     char *error ALB(out, len(SANDBOX_ERROR_SIZE)))
                                                         ALB(owned(mesh_free));

void mesh_free(Mesh *mesh ALB(destroys));

#endif
