/* Turns shapes into ODE's geoms. */
#include "collide.h"

static dGeomID create_geom(ShapeKind kind) {
  switch (kind) {
  case SHAPE_SPHERE: return dCreateSphere(NULL, 1);
  case SHAPE_BOX: return dCreateBox(NULL, 1, 1, 1);
  case SHAPE_CAPSULE: return dCreateCapsule(NULL, 1, 1);
  case SHAPE_PLANE: return dCreatePlane(NULL, 0, 1, 0, 0);
  }
  return NULL;
}

/* `axes` are the geom's X, Y and Z in the body's frame. */
static void set_pose(dGeomID geom, const Body *body, const Vec3 axes[3]) {
  dMatrix3 matrix = {0};
  for (int i = 0; i < 3; i++) {
    Vec3 axis = quat_rotate(body->rot, axes[i]);
    matrix[i] = axis.x;
    matrix[4 + i] = axis.y;
    matrix[8 + i] = axis.z;
  }
  dGeomSetRotation(geom, matrix);
  dGeomSetPosition(geom, body->pos.x, body->pos.y, body->pos.z);
}

static void place_sphere(dGeomID geom, const Body *body) {
  dGeomSphereSetRadius(geom, body->shape.sphere.radius);
  dGeomSetPosition(geom, body->pos.x, body->pos.y, body->pos.z);
}

static void place_box(dGeomID geom, const Body *body) {
  static const Vec3 same_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3 size = body->shape.box.size;
  dGeomBoxSetLengths(geom, size.x, size.y, size.z);
  set_pose(geom, body, same_axes);
}

/* ODE's capsules lie along Z, and their length leaves out the caps. */
static void place_capsule(dGeomID geom, const Body *body) {
  static const Vec3 z_to_y[3] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
  CapsuleShape capsule = body->shape.capsule;
  dGeomCapsuleSetParams(geom, capsule.radius, capsule.height - 2 * capsule.radius);
  set_pose(geom, body, z_to_y);
}

/* ODE's planes have no pose, so the body's goes into the equation. */
static void place_plane(dGeomID geom, const Body *body) {
  PlaneShape plane = body->shape.plane;
  Vec3 n = quat_rotate(body->rot, vec3_normalized(plane.normal));
  dGeomPlaneSetParams(geom, n.x, n.y, n.z, plane.offset + vec3_dot(n, body->pos));
}

void sandbox_place(Solid *solid, const Body *body) {
  if (!solid->geom || solid->kind != body->shape.kind) {
    if (solid->geom) dGeomDestroy(solid->geom);
    solid->kind = body->shape.kind;
    solid->geom = create_geom(solid->kind);
  }
  solid->body = body;
  switch (solid->kind) {
  case SHAPE_SPHERE: place_sphere(solid->geom, body); break;
  case SHAPE_BOX: place_box(solid->geom, body); break;
  case SHAPE_CAPSULE: place_capsule(solid->geom, body); break;
  case SHAPE_PLANE: place_plane(solid->geom, body); break;
  }
}
