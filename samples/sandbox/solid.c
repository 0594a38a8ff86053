#include "solid.h"

void sandbox_set_extent(Solid *solid, Extent extent) {
  solid->half = vec3_scale(vec3_sub(extent.high, extent.low), 0.5);
  solid->middle = vec3_add(extent.low, solid->half);
}

static void set_mesh(Solid *solid, const Mesh *mesh) {
  sandbox_set_extent(solid, mesh->cache->extent);
  solid->mesh = mesh;
  solid->points = mesh->vertices;
  solid->point_count = mesh->vertex_count;
}

static void set_plane(Solid *solid, PlaneShape plane) {
  Vec3 normal = sandbox_to_world(solid, vec3_normalized(plane.normal));
  solid->pos = vec3_moved(solid->pos, normal, plane.offset);
  solid->axes[0] = vec3_perpendicular(normal);
  solid->axes[1] = normal;
  solid->axes[2] = vec3_cross(solid->axes[0], normal);
}

Solid sandbox_shape_at(const Shape *shape, const Mesh *mesh, Vec3 pos, Quat rot) {
  Solid solid = {.kind = shape->kind, .pos = pos};
  for (int i = 0; i < 3; i++) solid.axes[i] = quat_rotate(rot, vec3_axis(i));
  switch (shape->kind) {
  case SHAPE_SPHERE: solid.radius = shape->sphere.radius; break;
  case SHAPE_BOX: solid.half = vec3_scale(shape->box.size, 0.5); break;
  case SHAPE_CAPSULE:
    solid.radius = shape->capsule.radius;
    solid.half.y = shape->capsule.height / 2 - solid.radius;
    break;
  case SHAPE_CYLINDER:
    solid.half = (Vec3){shape->cylinder.radius, shape->cylinder.height / 2, shape->cylinder.radius};
    break;
  case SHAPE_PLANE: set_plane(&solid, shape->plane); break;
  case SHAPE_HULL:
  case SHAPE_MESH: set_mesh(&solid, mesh); break;
  case SHAPE_COMPOUND: break;
  }
  return solid;
}

Solid sandbox_solid(const Body *body, const Mesh *mesh) {
  Solid solid = sandbox_shape_at(&body->shape, mesh, body->pos, body->rot);
  solid.body = body;
  return solid;
}

Solid sandbox_triangle(const Solid *mesh, const Vec3 corners[3]) {
  Solid triangle = *mesh;
  triangle.points = corners;
  triangle.point_count = 3;
  Extent extent = {corners[0], corners[0]};
  sandbox_set_extent(&triangle,
                     sandbox_extent_with(sandbox_extent_with(extent, corners[1]), corners[2]));
  return triangle;
}

Vec3 sandbox_triangle_normal(const Solid *triangle) {
  const Vec3 *p = triangle->points;
  return sandbox_to_world(triangle, vec3_normalized(triangle_normal(p[0], p[1], p[2])));
}

/* The innermost loops are here, so their arithmetic is spelt out rather than called. */
Vec3 sandbox_to_local(const Solid *solid, Vec3 direction) {
  const Vec3 *a = solid->axes, d = direction;
  return (Vec3){a[0].x * d.x + a[0].y * d.y + a[0].z * d.z,
                a[1].x * d.x + a[1].y * d.y + a[1].z * d.z,
                a[2].x * d.x + a[2].y * d.y + a[2].z * d.z};
}

Vec3 sandbox_to_world(const Solid *solid, Vec3 direction) {
  const Vec3 *a = solid->axes, d = direction;
  return (Vec3){a[0].x * d.x + a[1].x * d.y + a[2].x * d.z,
                a[0].y * d.x + a[1].y * d.y + a[2].y * d.z,
                a[0].z * d.x + a[1].z * d.y + a[2].z * d.z};
}

Vec3 sandbox_locate(const Solid *solid, Vec3 point) {
  return vec3_add(solid->pos, sandbox_to_world(solid, point));
}

static Vec3 furthest_point(const Vec3 *points, size_t count, Vec3 d) {
  size_t best = 0;
  double most = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    double along = points[i].x * d.x + points[i].y * d.y + points[i].z * d.z;
    if (along <= most) continue;
    most = along;
    best = i;
  }
  return points[best];
}

static Vec3 support_at_rest(const Solid *solid, Vec3 direction) {
  Vec3 d = sandbox_to_local(solid, direction), half = solid->half;
  if (solid->points)
    return sandbox_locate(solid, furthest_point(solid->points, solid->point_count, d));
  Vec3 point = {copysign(half.x, d.x), 0, copysign(half.z, d.z)};
  if (solid->kind == SHAPE_CYLINDER)
    point = vec3_scale(vec3_normalized((Vec3){d.x, 0, d.z}), half.x);
  point.y = copysign(half.y, d.y);
  return sandbox_locate(solid, point);
}

Vec3 sandbox_support(const Solid *solid, Vec3 direction) {
  Vec3 point = support_at_rest(solid, direction);
  bool at_end = solid->motion && vec3_dot(*solid->motion, direction) > 0;
  return at_end ? vec3_add(point, *solid->motion) : point;
}

double sandbox_reach(const Solid *solid) { return vec3_length(solid->half) + solid->radius; }

Extent sandbox_bounds(const Solid *solid) {
  double margin = solid->kind == SHAPE_PLANE ? INFINITY : solid->radius;
  Vec3 half = {margin, margin, margin}, middle = sandbox_locate(solid, solid->middle);
  for (int i = 0; i < 3; i++) {
    Vec3 axis = solid->axes[i];
    half = vec3_moved(half, (Vec3){fabs(axis.x), fabs(axis.y), fabs(axis.z)},
                      vec3_part(solid->half, i));
  }
  return (Extent){vec3_sub(middle, half), vec3_add(middle, half)};
}
