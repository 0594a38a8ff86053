/* The narrow phase: picks the method for a pair of shapes. */
#include "collide.h"

static Contact plane_contact(const Solid *solid, const Solid *plane, Vec3 core_point) {
  Vec3 normal = plane->axes[1];
  double depth = solid->radius - vec3_dot(normal, vec3_sub(core_point, plane->pos));
  return (Contact){.point = vec3_moved(core_point, normal, depth / 2 - solid->radius),
                   .normal = normal,
                   .depth = depth};
}

static void collide_plane(Manifold *manifold, const Solid *solid, const Solid *plane) {
  Vec3 down = vec3_negate(plane->axes[1]);
  Contact deepest = plane_contact(solid, plane, sandbox_support(solid, down));
  if (deepest.depth < -sandbox_tolerance(solid, plane)) return;
  sandbox_add_contact(manifold, deepest);
  if (solid->points) {
    for (size_t i = 0; i < solid->point_count; i++)
      sandbox_add_contact(manifold,
                          plane_contact(solid, plane, sandbox_locate(solid, solid->points[i])));
    return;
  }
  Patch patches[MAX_PATCHES];
  sandbox_patches(solid, down, patches);
  for (int i = 0; i < patches->count; i++)
    sandbox_add_contact(manifold, plane_contact(solid, plane, patches->points[i]));
}

static void collide_in_order(Manifold *manifold, const Solid *a, const Solid *b) {
  Contact deepest;
  if (b->kind == SHAPE_PLANE) {
    collide_plane(manifold, a, b);
  } else if (b->kind == SHAPE_MESH) {
    sandbox_collide_mesh(manifold, a, b);
  } else if (sandbox_penetration(a, b, &deepest)) {
    sandbox_add_contact(manifold, deepest);
    sandbox_add_area(manifold, a, b, deepest);
  }
}

/* Each pair of parts has a manifold of its own, since a mesh starts from an empty one. */
static void collide_parts(Manifold *manifold, const Solid *a, const Solid *b) {
  for (size_t i = 0; i < sandbox_part_count(a); i++) {
    Solid of_a = sandbox_part(a, i);
    Solid grown = of_a;
    grown.radius += SKIN;
    Extent bounds = sandbox_bounds(&grown);
    for (size_t j = 0; j < sandbox_part_count(b); j++) {
      Solid of_b = sandbox_part(b, j);
      Extent other = sandbox_bounds(&of_b);
      if (!sandbox_extents_meet(&bounds, &other)) continue;
      Manifold own;
      own.count = 0;
      own.size = manifold->size;
      collide_in_order(&own, &of_a, &of_b);
      for (int k = 0; k < own.count; k++) sandbox_add_contact(manifold, own.contacts[k]);
    }
  }
}

static int rank(const Solid *solid) {
  return solid->kind == SHAPE_PLANE ? 2 : solid->kind == SHAPE_MESH;
}

int sandbox_collide(const Solid *a, const Solid *b, double margin, Contact *contacts) {
  if (!sandbox_can_collide(a->kind, b->kind)) return 0;
  bool swapped = rank(a) > rank(b);
  /* Work about the first solid, so that distance from the world's origin costs no precision. */
  Solid first = swapped ? *b : *a, second = swapped ? *a : *b;
  Vec3 origin = first.pos;
  first.pos = (Vec3){0, 0, 0};
  first.radius += margin;
  second.pos = vec3_sub(second.pos, origin);

  Manifold manifold;
  manifold.count = 0;
  manifold.size = fmin(sandbox_reach(&first), rank(&second) ? INFINITY : sandbox_reach(&second));
  (a->compound || b->compound ? collide_parts : collide_in_order)(&manifold, &first, &second);
  sandbox_reduce(&manifold);
  for (int i = 0; i < manifold.count; i++) {
    Contact found = manifold.contacts[i];
    found.point = vec3_moved(found.point, found.normal, margin / 2);
    found.depth = fmax(0, found.depth - margin);
    contacts[i] =
        (Contact){a->body->id, b->body->id, vec3_add(origin, found.point),
                  swapped ? vec3_sub((Vec3){0, 0, 0}, found.normal) : found.normal, found.depth};
  }
  return manifold.count;
}
