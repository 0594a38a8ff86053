/* Private. A checked body as the geometry sees it. A convex one is a core, grown by a radius: the
   core of a sphere is a point, and that of a capsule a segment. */
#ifndef SANDBOX_SOLID_H
#define SANDBOX_SOLID_H

#include "cache.h"
#include "sandbox.h"

typedef struct Solid {
  const Body *body;
  const Mesh *mesh; /* of a hull or a mesh */
  ShapeKind kind;
  Vec3 pos, axes[3]; /* a plane passes through `pos`, and its normal is `axes[1]` */
  Vec3 middle, half; /* the box about the core, in the body's frame */
  double radius;
  const Vec3 *points; /* the core's corners, if it is a hull or one triangle of a mesh */
  size_t point_count;
  const Vec3 *motion;       /* if set, the solid is all that it covers as it moves by this */
  const Compound *compound; /* its parts, whose hulls are in `world` */
  const World *world;
} Solid;

/* A compound needs its world, so only the last of these makes one. */
Solid sandbox_shape_at(const Shape *shape, const Mesh *mesh, Vec3 pos, Quat rot);
Solid sandbox_solid(const Body *body, const Mesh *mesh);
Solid sandbox_solid_in(const World *world, const Body *body);

/* A solid that is no compound is its own one part. */
size_t sandbox_part_count(const Solid *solid);
Solid sandbox_part(const Solid *solid, size_t index);

/* One triangle of a mesh, which keeps `corners`. Its normal is zero if it has no area. */
Solid sandbox_triangle(const Solid *mesh, const Vec3 corners[3]);
Vec3 sandbox_triangle_normal(const Solid *triangle);

/* Sets `middle` and `half`. */
void sandbox_set_extent(Solid *solid, Extent extent);

/* These two turn a direction, and leave out the solid's position. */
Vec3 sandbox_to_local(const Solid *solid, Vec3 direction);
Vec3 sandbox_to_world(const Solid *solid, Vec3 direction);

/* Where a point of the body's frame is in the world. */
Vec3 sandbox_locate(const Solid *solid, Vec3 point);

/* A point of the core that is furthest along `direction`. */
Vec3 sandbox_support(const Solid *solid, Vec3 direction);

/* The radius of a sphere that holds the solid. */
double sandbox_reach(const Solid *solid);

/* A box that holds the solid, in the world's axes. */
Extent sandbox_bounds(const Solid *solid);

/* How far along a ray the solid begins, and its normal there. */
typedef struct Entry {
  double distance;
  Vec3 normal;
} Entry;

/* True, with `nearest` replaced, if the ray enters the solid no later than that. */
bool sandbox_cast(const Solid *solid, Vec3 origin, Vec3 direction, Entry *nearest);

#endif
