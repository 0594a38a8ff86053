/* A tree of boxes over a mesh's triangles, so that a query looks at few of them. */
#include "cache.h"

#include <stdlib.h>

/* With leaves this large, there are no more nodes than triangles. */
enum { LEAF_SIZE = 4 };

enum { MOST_ROUNDS = 48 };

static double lesser(double a, double b) { return a < b ? a : b; }

static double greater(double a, double b) { return a > b ? a : b; }

Extent sandbox_extent_with(Extent extent, Vec3 point) {
  Vec3 low = extent.low, high = extent.high;
  return (Extent){{fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)},
                  {fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)}};
}

static inline void get_corners(const Mesh *mesh, size_t item, Vec3 corners[3]) {
  Triangle triangle = mesh->triangles[mesh->cache->items[item].triangle];
  corners[0] = mesh->vertices[triangle.a];
  corners[1] = mesh->vertices[triangle.b];
  corners[2] = mesh->vertices[triangle.c];
}

static bool is_before(TreeItem a, TreeItem b) {
  return a.key < b.key || (a.key == b.key && a.triangle < b.triangle);
}

static int by_key(const void *left, const void *right) {
  const TreeItem *a = left, *b = right;
  return is_before(*b, *a) - is_before(*a, *b);
}

/* Moves the items that come before the middle one to the front. Returns where that one ends up. */
static size_t partition(TreeItem *items, size_t count) {
  TreeItem pivot = items[count / 2];
  items[count / 2] = items[count - 1];
  size_t before = 0;
  for (size_t i = 0; i < count - 1; i++) {
    TreeItem item = items[i];
    items[i] = items[before], items[before] = item;
    before += is_before(item, pivot);
  }
  items[count - 1] = items[before], items[before] = pivot;
  return before;
}

/* Puts the `least` least items first, in any order. Sorting takes over after too many bad pivots.
 */
static void select_least(TreeItem *items, size_t count, size_t least) {
  for (int round = 0; round < MOST_ROUNDS; round++) {
    if (least == 0 || least == count) return;
    size_t place = partition(items, count);
    if (place < least)
      items += place + 1, count -= place + 1, least -= place + 1;
    else
      count = place;
  }
  qsort(items, count, sizeof *items, by_key);
}

static int longest_axis(Extent extent) {
  Vec3 size = vec3_sub(extent.high, extent.low);
  return size.x >= fmax(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

/* A mesh has no NaN, so this need not call fmin and fmax, which are several times as slow. */
static Extent extent_of(const Mesh *mesh, size_t first, size_t count) {
  Vec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY}, corners[3];
  for (size_t i = first; i < first + count; i++) {
    get_corners(mesh, i, corners);
    for (int k = 0; k < 3; k++) {
      Vec3 p = corners[k];
      low = (Vec3){lesser(low.x, p.x), lesser(low.y, p.y), lesser(low.z, p.z)};
      high = (Vec3){greater(high.x, p.x), greater(high.y, p.y), greater(high.z, p.z)};
    }
  }
  return (Extent){low, high};
}

static void build(const Mesh *mesh, size_t node, size_t first, size_t count) {
  mesh->cache->nodes[node] = extent_of(mesh, first, count);
  if (count <= LEAF_SIZE) return;
  int axis = longest_axis(mesh->cache->nodes[node]);
  for (size_t i = first; i < first + count; i++) {
    Vec3 corners[3];
    get_corners(mesh, i, corners);
    mesh->cache->items[i].key =
        vec3_part(corners[0], axis) + vec3_part(corners[1], axis) + vec3_part(corners[2], axis);
  }
  /* The order within a leaf is that of its contacts, which golden traces depend on. */
  if (count / 2 <= LEAF_SIZE)
    qsort(mesh->cache->items + first, count, sizeof(TreeItem), by_key);
  else
    select_least(mesh->cache->items + first, count, count / 2);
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
