/* Makes, checks and frees meshes. */
#include "cache.h"
#include "check.h"

#include <stdlib.h>
#include <string.h>

bool sandbox_check_points(char *error, const char *name, const Vec3 *points, size_t count) {
  if (count > SANDBOX_MAX_POINTS)
    return sandbox_fail(error, "%s: %zu are given, but the limit is %d", name, count,
                        SANDBOX_MAX_POINTS);
  for (size_t i = 0; i < count; i++)
    for (int axis = 0; axis < 3; axis++) {
      double value = vec3_part(points[i], axis);
      if (!(fabs(value) <= SANDBOX_MAX_SIZE))
        return sandbox_fail(error, "%s: %c of number %zu is %.15g, but must be from %g to %g", name,
                            "xyz"[axis], i + 1, value, -SANDBOX_MAX_SIZE, SANDBOX_MAX_SIZE);
    }
  return true;
}

static bool check_triangles(char *error, const Mesh *mesh) {
  size_t count = mesh->triangle_count, limit = mesh->vertex_count;
  if (count < 1 || count > SANDBOX_MAX_TRIANGLES)
    return sandbox_fail(error, "triangles: %zu are given, but there must be from 1 to %d", count,
                        SANDBOX_MAX_TRIANGLES);
  for (size_t i = 0; i < count; i++) {
    Triangle t = mesh->triangles[i];
    if (t.a >= limit || t.b >= limit || t.c >= limit)
      return sandbox_fail(error, "triangles: number %zu has a corner beyond the %zu vertices",
                          i + 1, limit);
  }
  return true;
}

static bool check_faces(char *error, const Mesh *mesh) {
  size_t total = 0;
  for (size_t i = 0; i < mesh->face_count; i++) {
    if (!mesh->faces[i]) return sandbox_fail(error, "faces: number %zu is empty", i + 1);
    total += mesh->faces[i];
  }
  return !total || total == mesh->triangle_count ||
         sandbox_fail(error, "faces: they do not add up to the triangles");
}

static void drop_cache(Mesh *mesh) {
  if (!mesh->cache) return;
  free(mesh->cache->faces);
  free(mesh->cache->items);
  free(mesh->cache->nodes);
  free(mesh->cache);
  mesh->cache = NULL;
}

static bool fill_cache(char *error, const Mesh *mesh) {
  MeshCache *cache = mesh->cache;
  cache->extent = (Extent){mesh->vertices[0], mesh->vertices[0]};
  for (size_t i = 1; i < mesh->vertex_count; i++)
    cache->extent = sandbox_extent_with(cache->extent, mesh->vertices[i]);
  if (mesh->face_count) {
    cache->faces = calloc(mesh->face_count, sizeof *cache->faces);
    if (!cache->faces) return sandbox_out_of_memory(error);
    return sandbox_measure_hull(mesh) ||
           sandbox_fail(error, "points: their hull is too small or flat: it must be %g m thick",
                        SANDBOX_MIN_SIZE);
  }
  cache->items = calloc(mesh->triangle_count, sizeof *cache->items);
  cache->nodes = calloc(mesh->triangle_count, sizeof *cache->nodes);
  if (!cache->items || !cache->nodes) return sandbox_out_of_memory(error);
  sandbox_build_tree(mesh);
  return true;
}

bool sandbox_mesh_prepare(char *error, Mesh *mesh) {
  if (mesh->cache) return true;
  if (!sandbox_check_points(error, "vertices", mesh->vertices, mesh->vertex_count) ||
      !check_triangles(error, mesh) || !check_faces(error, mesh))
    return false;
  mesh->cache = calloc(1, sizeof *mesh->cache);
  if (!mesh->cache) return sandbox_out_of_memory(error);
  if (fill_cache(error, mesh)) return true;
  drop_cache(mesh);
  return false;
}

void sandbox_mesh_release(Mesh *mesh) {
  drop_cache(mesh);
  free((void *)mesh->vertices);
  free((void *)mesh->triangles);
  free((void *)mesh->faces);
}

static void *duplicate(const void *items, size_t count, size_t item_size, bool *ok) {
  if (!count) return NULL;
  void *copy = calloc(count, item_size);
  if (copy) return memcpy(copy, items, count * item_size);
  *ok = false;
  return NULL;
}

/* A surface's tree takes far longer to build than to copy. */
static void copy_tree(Mesh *copy, const Mesh *mesh, bool *ok) {
  if (!mesh->cache || !mesh->cache->nodes) return;
  MeshCache *cache = copy->cache = duplicate(mesh->cache, 1, sizeof *cache, ok);
  if (!cache) return;
  cache->items = duplicate(cache->items, mesh->triangle_count, sizeof *cache->items, ok);
  cache->nodes = duplicate(cache->nodes, mesh->triangle_count, sizeof *cache->nodes, ok);
}

bool sandbox_mesh_copy(char *error, Mesh *copy, const Mesh *mesh) {
  bool ok = true;
  *copy = *mesh;
  copy->cache = NULL;
  copy->vertices = duplicate(mesh->vertices, mesh->vertex_count, sizeof(Vec3), &ok);
  copy->triangles = duplicate(mesh->triangles, mesh->triangle_count, sizeof(Triangle), &ok);
  copy->faces = duplicate(mesh->faces, mesh->face_count, sizeof(uint32_t), &ok);
  copy_tree(copy, mesh, &ok);
  ok = ok ? sandbox_mesh_prepare(error, copy) : sandbox_out_of_memory(error);
  if (!ok) sandbox_mesh_release(copy);
  return ok;
}

Mesh *sandbox_mesh_clone(char *error, const Mesh *mesh) {
  Mesh *clone = malloc(sizeof *clone);
  if (clone ? sandbox_mesh_copy(error, clone, mesh) : sandbox_out_of_memory(error)) return clone;
  free(clone);
  return NULL;
}

Mesh *mesh_new(const Vec3 *vertices, size_t vertex_count, const Triangle *triangles,
               size_t triangle_count, char *error) {
  error[0] = '\0';
  return sandbox_mesh_clone(error, &(Mesh){.vertices = vertices,
                                           .vertex_count = vertex_count,
                                           .triangles = triangles,
                                           .triangle_count = triangle_count});
}

/* The bytes are copied before they are read, so their alignment does not matter. */
Mesh *mesh_new_packed(const uint8_t *vertices, size_t vertex_bytes, const uint8_t *triangles,
                      size_t triangle_bytes, char *error) {
  if (vertex_bytes % sizeof(Vec3) || triangle_bytes % sizeof(Triangle)) {
    sandbox_fail(error, "a vertex must take %zu bytes, and a triangle %zu", sizeof(Vec3),
                 sizeof(Triangle));
    return NULL;
  }
  return mesh_new((const void *)vertices, vertex_bytes / sizeof(Vec3), (const void *)triangles,
                  triangle_bytes / sizeof(Triangle), error);
}

void mesh_free(Mesh *mesh) {
  if (mesh) sandbox_mesh_release(mesh);
  free(mesh);
}
