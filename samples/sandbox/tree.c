/* A tree of boxes over a mesh's triangles, so that a query looks at few of them. */
#include "cache.h"

#include <stdlib.h>

/* With leaves this large, there are no more nodes than triangles. */
enum { LEAF_SIZE = 4 };

Extent sandbox_extent_with(Extent extent, Vec3 point) {
  Vec3 low = extent.low, high = extent.high;
  return (Extent){{fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)},
                  {fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)}};
}

static void get_corners(const Mesh *mesh, size_t item, Vec3 corners[3]) {
  Triangle triangle = mesh->triangles[mesh->cache->items[item].triangle];
  corners[0] = mesh->vertices[triangle.a];
  corners[1] = mesh->vertices[triangle.b];
  corners[2] = mesh->vertices[triangle.c];
}

static int by_key(const void *left, const void *right) {
  const TreeItem *a = left, *b = right;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static int longest_axis(Extent extent) {
  Vec3 size = vec3_sub(extent.high, extent.low);
  return size.x >= fmax(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

static void build(const Mesh *mesh, size_t node, size_t first, size_t count) {
  Extent extent = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  Vec3 corners[3];
  for (size_t i = first; i < first + count; i++) {
    get_corners(mesh, i, corners);
    for (int k = 0; k < 3; k++) extent = sandbox_extent_with(extent, corners[k]);
  }
  mesh->cache->nodes[node] = extent;
  if (count <= LEAF_SIZE) return;
  int axis = longest_axis(extent);
  for (size_t i = first; i < first + count; i++) {
    get_corners(mesh, i, corners);
    mesh->cache->items[i].key =
        vec3_part(corners[0], axis) + vec3_part(corners[1], axis) + vec3_part(corners[2], axis);
  }
  qsort(mesh->cache->items + first, count, sizeof(TreeItem), by_key);
  build(mesh, 2 * node + 1, first, count / 2);
  build(mesh, 2 * node + 2, first + count / 2, count - count / 2);
}

void sandbox_build_tree(const Mesh *mesh) {
  for (size_t i = 0; i < mesh->triangle_count; i++) mesh->cache->items[i].triangle = (uint32_t)i;
  build(mesh, 0, 0, mesh->triangle_count);
}

static void walk(const Mesh *mesh, const TreeVisitor *visitor, size_t node, size_t first,
                 size_t count) {
  if (!visitor->reaches(visitor->context, mesh->cache->nodes[node])) return;
  if (count > LEAF_SIZE) {
    walk(mesh, visitor, 2 * node + 1, first, count / 2);
    walk(mesh, visitor, 2 * node + 2, first + count / 2, count - count / 2);
    return;
  }
  for (size_t i = first; i < first + count; i++) {
    Vec3 corners[3];
    get_corners(mesh, i, corners);
    visitor->visit(visitor->context, corners);
  }
}

void sandbox_walk_tree(const Mesh *mesh, const TreeVisitor *visitor) {
  walk(mesh, visitor, 0, 0, mesh->triangle_count);
}
