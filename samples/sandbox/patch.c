/* The flat pieces of a convex solid's surface. */
#include "collide.h"

/* A cylinder's cap stands on the corners of a polygon. */
enum { CAP_CORNERS = 16 };

/* The cosine above which faces count as pieces of one, as rounded points would make them. */
#define SAME_FACE 0.9999

static void begin(Patch *patch, const Solid *solid, Vec3 normal) {
  patch->count = 0;
  patch->normal = sandbox_to_world(solid, normal);
}

static void add(Patch *patch, const Solid *solid, Vec3 point) {
  patch->points[patch->count++] = sandbox_locate(solid, point);
}

static void upright_segment(Patch *patch, const Solid *solid, Vec3 middle) {
  begin(patch, solid, (Vec3){0, 0, 0});
  add(patch, solid, vec3_moved(middle, vec3_axis(1), solid->half.y));
  if (solid->half.y > 0) add(patch, solid, vec3_moved(middle, vec3_axis(1), -solid->half.y));
}

static void box_face(Patch *patch, const Solid *solid, Vec3 d) {
  int axis = fabs(d.x) > fmax(fabs(d.y), fabs(d.z)) ? 0 : fabs(d.y) >= fabs(d.z) ? 1 : 2;
  Vec3 normal = vec3_scale(vec3_axis(axis), copysign(1, vec3_part(d, axis))), half = solid->half;
  begin(patch, solid, normal);
  for (int i = 0; i < 4; i++) {
    Vec3 sign = vec3_moved(normal, vec3_axis((axis + 1) % 3), i < 2 ? 1 : -1);
    sign = vec3_moved(sign, vec3_axis((axis + 2) % 3), i % 3 ? 1 : -1);
    add(patch, solid, (Vec3){sign.x * half.x, sign.y * half.y, sign.z * half.z});
  }
}

static void cylinder_face(Patch *patch, const Solid *solid, Vec3 d) {
  Vec3 outward = {d.x, 0, d.z};
  double radius = solid->half.x, side = copysign(1, d.y);
  if (vec3_length(outward) > fabs(d.y)) {
    upright_segment(patch, solid, vec3_scale(vec3_normalized(outward), radius));
    return;
  }
  begin(patch, solid, (Vec3){0, side, 0});
  for (int i = 0; i < CAP_CORNERS; i++) {
    double angle = 2 * SANDBOX_PI * i / CAP_CORNERS;
    add(patch, solid, (Vec3){radius * cos(angle), side * solid->half.y, radius * sin(angle)});
  }
}

static void triangle_face(Patch *patch, const Solid *solid, Vec3 d) {
  const Vec3 *p = solid->points;
  Vec3 normal = vec3_normalized(triangle_normal(p[0], p[1], p[2]));
  begin(patch, solid, vec3_scale(normal, copysign(1, vec3_dot(normal, d))));
  for (int i = 0; i < 3; i++) add(patch, solid, p[i]);
}

/* A face with too many corners gives an even choice of them. */
static void hull_face(Patch *patch, const Solid *solid, const Face *face) {
  size_t corners = face->size + 2, taken = corners < MAX_PATCH_POINTS ? corners : MAX_PATCH_POINTS;
  begin(patch, solid, face->normal);
  for (size_t i = 0; i < taken; i++) {
    size_t k = i * corners / taken;
    add(patch, solid,
        solid->points[k == 0   ? face->fan->a
                      : k == 1 ? face->fan->b
                               : face->fan[k - 2].c]);
  }
}

static bool touches(const Face *face, Vec3 point, double tolerance) {
  return vec3_dot(face->normal, point) - face->offset >= -tolerance;
}

/* The best face is one of those about the furthest corner. */
static int hull_faces(Patch *patches, const Solid *solid, Vec3 direction) {
  const Face *faces = solid->mesh->cache->faces, *end = faces + solid->mesh->face_count;
  Vec3 d = sandbox_to_local(solid, direction);
  Vec3 corner = sandbox_to_local(solid, vec3_sub(sandbox_support(solid, direction), solid->pos));
  double tolerance = 1e-6 * sandbox_reach(solid), most = -INFINITY;
  const Face *best = faces;
  for (const Face *face = faces; face < end; face++) {
    double alignment = vec3_dot(face->normal, d);
    if (alignment <= most || !touches(face, corner, tolerance)) continue;
    most = alignment;
    best = face;
  }
  int count = 0;
  hull_face(&patches[count++], solid, best);
  for (const Face *face = faces; face < end && count < MAX_PATCHES; face++)
    if (face != best && vec3_dot(face->normal, best->normal) > SAME_FACE)
      hull_face(&patches[count++], solid, face);
  return count;
}

int sandbox_patches(const Solid *solid, Vec3 direction, Patch patches[MAX_PATCHES]) {
  Vec3 d = sandbox_to_local(solid, direction);
  switch (solid->kind) {
  case SHAPE_HULL: return hull_faces(patches, solid, direction);
  case SHAPE_MESH: triangle_face(patches, solid, d); break;
  case SHAPE_BOX: box_face(patches, solid, d); break;
  case SHAPE_CYLINDER: cylinder_face(patches, solid, d); break;
  case SHAPE_SPHERE:
  case SHAPE_CAPSULE:
  case SHAPE_COMPOUND: /* only its parts come here */
  case SHAPE_PLANE: upright_segment(patches, solid, (Vec3){0, 0, 0}); break;
  }
  return 1;
}
