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
   with edges wait, and give way to any `floor` that holds them: a plane that is touched squarely.
 */
typedef struct Search {
  Manifold *manifold;
  const Solid *convex, *mesh;
  Solid grown;   /* `convex`, with its skin */
  Extent extent; /* of that, in the mesh's frame */
  bool touching; /* by more than the skin */
  Contact floors[MAX_FLOORS];
  Touch waiting[MAX_WAITING];
  int floor_count, waiting_count;
} Search;

static Vec3 point_on_mesh(Contact contact) {
  return vec3_moved(contact.point, contact.normal, contact.depth / 2);
}

/* A floor that holds the contact's point, and is touched at least as deeply. */
static const Contact *find_floor(const Search *search, Contact contact) {
  for (const Contact *floor = search->floors; floor < search->floors + search->floor_count;
       floor++) {
    Vec3 offset = vec3_sub(point_on_mesh(contact), point_on_mesh(*floor));
    if (fabs(vec3_dot(floor->normal, offset)) <= SKIN && contact.depth <= floor->depth)
      return floor;
  }
  return NULL;
}

static bool is_square(const Solid *triangle, Contact contact) {
  return fabs(vec3_dot(sandbox_triangle_normal(triangle), contact.normal)) >= ON_FACE;
}

static void add_touch(Search *search, const Solid *triangle, Contact contact) {
  sandbox_add_contact(search->manifold, contact);
  sandbox_add_area(search->manifold, search->convex, triangle, contact);
}

static void add_waiting(Search *search) {
  for (int i = 0; i < search->waiting_count; i++) {
    const Touch *touch = &search->waiting[i];
    Solid triangle = sandbox_triangle(search->mesh, touch->corners);
    const Contact *floor = find_floor(search, touch->contact);
    if (!floor)
      add_touch(search, &triangle, touch->contact);
    else if (is_square(&triangle, *floor))
      sandbox_add_area(search->manifold, search->convex, &triangle, *floor);
  }
  search->waiting_count = 0;
}

static void visit(void *context, const Vec3 corners[3]) {
  Search *search = context;
  Solid triangle = sandbox_triangle(search->mesh, corners);
  Contact contact;
  if (vec3_length(sandbox_triangle_normal(&triangle)) == 0 ||
      !sandbox_penetration(&search->grown, &triangle, &contact))
    return;
  contact.depth -= SKIN;
  contact.point = vec3_moved(contact.point, contact.normal, SKIN / 2);
  search->touching |= contact.depth >= -sandbox_tolerance(search->convex, &triangle);
  if (is_square(&triangle, contact)) {
    if (search->floor_count < MAX_FLOORS && !find_floor(search, contact))
      search->floors[search->floor_count++] = contact;
    add_touch(search, &triangle, contact);
    return;
  }
  if (search->waiting_count == MAX_WAITING) add_waiting(search);
  search->waiting[search->waiting_count++] = (Touch){{corners[0], corners[1], corners[2]}, contact};
}

static bool reaches(void *context, Extent extent) {
  return sandbox_extents_meet(&((const Search *)context)->extent, &extent);
}

void sandbox_collide_mesh(Manifold *manifold, const Solid *convex, const Solid *mesh) {
  Search search = {.manifold = manifold, .convex = convex, .mesh = mesh, .grown = *convex};
  search.grown.radius += SKIN;
  Solid within = search.grown;
  within.pos = sandbox_to_local(mesh, vec3_sub(convex->pos, mesh->pos));
  for (int i = 0; i < 3; i++) within.axes[i] = sandbox_to_local(mesh, convex->axes[i]);
  search.extent = sandbox_bounds(&within);
  sandbox_walk_tree(mesh->mesh, &(TreeVisitor){reaches, visit, &search});
  add_waiting(&search);
  if (!search.touching) manifold->count = 0;
}
