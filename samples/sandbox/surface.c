/* A convex solid against a mesh, one triangle at a time. */
#include "collide.h"

/* The least cosine between a triangle's normal and a contact on its face. */
#define ON_FACE (1 - 1e-12)

enum { MAX_FLOORS = 16, MAX_WAITING = 64 };

typedef struct Touch {
  Vec3 corners[3];
  Contact contact;
} Touch;

/* A body that slides over a flat part would catch on the edges between its triangles. So contacts
   with edges wait, and are dropped if they lie in a `floor`: a plane that is touched squarely. */
typedef struct Search {
  Manifold *manifold;
  const Solid *convex, *mesh;
  Extent extent; /* of `convex`, in the mesh's frame */
  Contact floors[MAX_FLOORS];
  Touch waiting[MAX_WAITING];
  int floor_count, waiting_count;
} Search;

static Solid triangle_of(const Solid *mesh, const Vec3 corners[3]) {
  Solid triangle = *mesh;
  triangle.points = corners;
  triangle.point_count = 3;
  triangle.middle = corners[0];
  triangle.half = vec3_sub(corners[1], corners[0]);
  return triangle;
}

static Vec3 point_on_mesh(Contact contact) {
  return vec3_moved(contact.point, contact.normal, contact.depth / 2);
}

static bool is_covered(const Search *search, Contact contact) {
  for (int i = 0; i < search->floor_count; i++) {
    Contact floor = search->floors[i];
    Vec3 offset = vec3_sub(point_on_mesh(contact), point_on_mesh(floor));
    if (fabs(vec3_dot(floor.normal, offset)) <= 1e-6 * search->manifold->size &&
        contact.depth <= floor.depth)
      return true;
  }
  return false;
}

static void add_waiting(Search *search) {
  for (int i = 0; i < search->waiting_count; i++) {
    const Touch *touch = &search->waiting[i];
    if (is_covered(search, touch->contact)) continue;
    Solid triangle = triangle_of(search->mesh, touch->corners);
    sandbox_add_area(search->manifold, search->convex, &triangle, touch->contact);
  }
  search->waiting_count = 0;
}

static void visit(void *context, const Vec3 corners[3]) {
  Search *search = context;
  Vec3 normal = vec3_normalized(triangle_normal(corners[0], corners[1], corners[2]));
  if (vec3_dot(normal, normal) == 0) return;
  Solid triangle = triangle_of(search->mesh, corners);
  Contact contact;
  if (!sandbox_penetration(search->convex, &triangle, &contact)) return;
  if (fabs(vec3_dot(sandbox_to_world(&triangle, normal), contact.normal)) < ON_FACE) {
    if (search->waiting_count == MAX_WAITING) add_waiting(search);
    search->waiting[search->waiting_count++] =
        (Touch){{corners[0], corners[1], corners[2]}, contact};
    return;
  }
  if (search->floor_count < MAX_FLOORS && !is_covered(search, contact))
    search->floors[search->floor_count++] = contact;
  sandbox_add_area(search->manifold, search->convex, &triangle, contact);
}

static bool reaches(void *context, Extent extent) {
  return sandbox_extents_meet(&((const Search *)context)->extent, &extent);
}

void sandbox_collide_mesh(Manifold *manifold, const Solid *convex, const Solid *mesh) {
  Solid within = *convex;
  within.pos = sandbox_to_local(mesh, vec3_sub(convex->pos, mesh->pos));
  for (int i = 0; i < 3; i++) within.axes[i] = sandbox_to_local(mesh, convex->axes[i]);
  Search search = {
      .manifold = manifold, .convex = convex, .mesh = mesh, .extent = sandbox_bounds(&within)};
  sandbox_walk_tree(mesh->mesh, &(TreeVisitor){reaches, visit, &search});
  add_waiting(&search);
}
