/* Rays against solids, in the solid's own frame. */
#include "solid.h"

/* A ray does not slip between two triangles: each reaches this share further. */
#define TRIANGLE_MARGIN 1e-12

/* The stretch of a line that is within every region that it has been cut by. */
typedef struct Span {
  Vec3 origin, direction;
  Entry entry;
  double exit;
} Span;

static void narrow(Span *span, double entry, Vec3 normal, double exit) {
  if (entry > span->entry.distance) span->entry = (Entry){entry, normal};
  span->exit = fmin(span->exit, exit);
}

static void cut_by_plane(Span *span, Vec3 normal, double offset) {
  double height = vec3_dot(normal, span->origin) - offset, rate = vec3_dot(normal, span->direction);
  if (rate < 0)
    narrow(span, height / -rate, normal, INFINITY);
  else if (rate > 0)
    span->exit = fmin(span->exit, height / -rate);
  else if (height > 0)
    span->exit = -INFINITY;
}

static void cut_by_slab(Span *span, int axis, double low, double high) {
  cut_by_plane(span, vec3_axis(axis), high);
  cut_by_plane(span, vec3_sub((Vec3){0, 0, 0}, vec3_axis(axis)), -low);
}

static void cut_by_box(Span *span, Extent box) {
  for (int i = 0; i < 3; i++) cut_by_slab(span, i, vec3_part(box.low, i), vec3_part(box.high, i));
}

/* Keeps the stretch in which `start + t * rate` is within `radius` of the origin. */
static void cut_by_ball(Span *span, Vec3 start, Vec3 rate, double radius) {
  double speed = vec3_length(rate);
  Vec3 unit = vec3_normalized(rate), nearest = vec3_across(start, unit);
  double room = radius * radius - vec3_dot(nearest, nearest);
  if (room < 0) span->exit = -INFINITY;
  if (room < 0 || speed == 0) return;
  double middle = -vec3_dot(start, unit), half = sqrt(room);
  narrow(span, (middle - half) / speed, vec3_normalized(vec3_moved(nearest, unit, -half)),
         (middle + half) / speed);
}

static void cut_by_cylinder(Span *span, double radius, double half_height) {
  cut_by_ball(span, vec3_across(span->origin, vec3_axis(1)),
              vec3_across(span->direction, vec3_axis(1)), radius);
  cut_by_slab(span, 1, -half_height, half_height);
}

static bool is_empty(const Span *span) {
  return span->exit == -INFINITY || span->entry.distance > span->exit;
}

/* The line enters a capsule where it first enters either ball, or the cylinder between them. */
static void cut_by_capsule(Span *span, double radius, double half_height) {
  Span parts[3] = {*span, *span, *span};
  for (int i = 0; i < 2; i++)
    cut_by_ball(&parts[i], vec3_moved(span->origin, vec3_axis(1), i ? half_height : -half_height),
                span->direction, radius);
  if (half_height > 0) cut_by_cylinder(&parts[2], radius, half_height);
  *span = parts[0];
  for (int i = 1; i < (half_height > 0 ? 3 : 1); i++)
    if (!is_empty(&parts[i]) && (is_empty(span) || parts[i].entry.distance < span->entry.distance))
      *span = parts[i];
}

/* While a mesh is searched, the span's exit is the nearest hit so far. */
static bool reaches(void *context, Extent extent) {
  Span span = *(const Span *)context;
  Vec3 margin = {1e-9, 1e-9, 1e-9};
  span.entry.distance = 0;
  cut_by_box(&span, (Extent){vec3_sub(extent.low, margin), vec3_add(extent.high, margin)});
  return !is_empty(&span);
}

static void visit(void *context, const Vec3 corners[3]) {
  Span *span = context;
  Vec3 normal = triangle_normal(corners[0], corners[1], corners[2]);
  double rate = vec3_dot(normal, span->direction);
  if (rate == 0) return;
  double distance = vec3_dot(normal, vec3_sub(corners[0], span->origin)) / rate;
  if (!(distance >= 0 && distance <= span->exit)) return;
  Vec3 point = vec3_moved(span->origin, span->direction, distance);
  for (int i = 0; i < 3; i++)
    if (vec3_dot(normal, triangle_normal(point, corners[i], corners[(i + 1) % 3])) <
        -TRIANGLE_MARGIN * vec3_dot(normal, normal))
      return;
  span->entry = (Entry){distance, vec3_scale(vec3_normalized(normal), copysign(1, -rate))};
  span->exit = distance;
}

static void cut(Span *span, const Solid *solid) {
  switch (solid->kind) {
  case SHAPE_SPHERE:
  case SHAPE_CAPSULE: cut_by_capsule(span, solid->radius, solid->half.y); break;
  case SHAPE_CYLINDER: cut_by_cylinder(span, solid->half.x, solid->half.y); break;
  case SHAPE_BOX: cut_by_box(span, (Extent){vec3_negate(solid->half), solid->half}); break;
  case SHAPE_PLANE: cut_by_plane(span, vec3_axis(1), 0); break;
  case SHAPE_MESH: sandbox_walk_tree(solid->mesh, &(TreeVisitor){reaches, visit, span}); break;
  case SHAPE_COMPOUND: break; /* each of its parts is cast at */
  case SHAPE_HULL:
    for (size_t i = 0; i < solid->mesh->face_count; i++)
      cut_by_plane(span, solid->mesh->cache->faces[i].normal, solid->mesh->cache->faces[i].offset);
    break;
  }
}

bool sandbox_cast(const Solid *solid, Vec3 origin, Vec3 direction, Entry *nearest) {
  Span span = {sandbox_to_local(solid, vec3_sub(origin, solid->pos)),
               sandbox_to_local(solid, direction),
               {.distance = -INFINITY},
               nearest->distance};
  cut(&span, solid);
  if (is_empty(&span) || span.entry.distance < 0 || isinf(span.entry.distance)) return false;
  *nearest = (Entry){span.entry.distance, sandbox_to_world(solid, span.entry.normal)};
  return true;
}
