#include "pieces.h"

/* One side of a pair is being taken apart, while the other waits. */
typedef struct Walk {
  const PieceVisitor *visitor;
  const Solid *mesh, *other;
  Extent other_bounds;
  bool mesh_is_a;
} Walk;

static bool reaches(void *context, Extent extent) {
  const Walk *walk = context;
  Solid box = *walk->mesh;
  sandbox_set_extent(&box, extent);
  Extent own = sandbox_bounds(&box), other = walk->other_bounds;
  return walk->visitor->reaches(walk->visitor->context, walk->mesh_is_a ? own : other,
                                walk->mesh_is_a ? other : own);
}

static void visit(void *context, const Vec3 corners[3]) {
  const Walk *walk = context;
  Solid triangle = sandbox_triangle(walk->mesh, corners);
  if (vec3_length(sandbox_triangle_normal(&triangle)) == 0) return;
  sandbox_walk_pieces(walk->mesh_is_a ? &triangle : walk->other,
                      walk->mesh_is_a ? walk->other : &triangle, walk->visitor);
}

static void walk_mesh(const Solid *mesh, const Solid *other, bool mesh_is_a,
                      const PieceVisitor *visitor) {
  Walk walk = {visitor, mesh, other, sandbox_bounds(other), mesh_is_a};
  sandbox_walk_tree(mesh->mesh, &(TreeVisitor){reaches, visit, &walk});
}

static void walk_parts(const Solid *a, const Solid *b, const PieceVisitor *visitor) {
  for (size_t i = 0; i < sandbox_part_count(a); i++) {
    Solid of_a = sandbox_part(a, i);
    for (size_t j = 0; j < sandbox_part_count(b); j++) {
      Solid of_b = sandbox_part(b, j);
      sandbox_walk_pieces(&of_a, &of_b, visitor);
    }
  }
}

/* A triangle keeps the kind of its mesh, but has points of its own. */
static bool is_whole_mesh(const Solid *solid) {
  return solid->kind == SHAPE_MESH && solid->points == solid->mesh->vertices;
}

void sandbox_walk_pieces(const Solid *a, const Solid *b, const PieceVisitor *visitor) {
  if (!visitor->reaches(visitor->context, sandbox_bounds(a), sandbox_bounds(b))) return;
  if (a->compound || b->compound)
    walk_parts(a, b, visitor);
  else if (is_whole_mesh(a))
    walk_mesh(a, b, true, visitor);
  else if (is_whole_mesh(b))
    walk_mesh(b, a, false, visitor);
  else
    visitor->visit(visitor->context, a, b);
}
