/* As much of Bullet's C++ as engine.lua needs, in C. It decides nothing: that is left to Lua.

   c++ -c -fPIC shim.cpp $(pkg-config --cflags bullet) -I PREFIX/include
   albedo build bullet shim.h --pkg bullet -- shim.o -lstdc++ */
#ifndef BULLET_SHIM_H
#define BULLET_SHIM_H

#include <albedo/annotate.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Vec3 {
  float x, y, z;
} Vec3;

typedef struct Quat {
  float x, y, z, w;
} Quat;

typedef struct Pose {
  Vec3 pos;
  Quat rot;
} Pose;

/// A world owns its shapes, bodies and joints, and names each by its index.
typedef struct World World;

World *world_new(void) ALB(owned(world_free));
void world_free(World *world ALB(destroys));
void world_tune(World *world, int iterations, float split_threshold);
void world_step(World *world, float dt);
void world_set_gravity(World *world, Vec3 gravity);

int world_sphere(World *world, float radius);
int world_box(World *world, Vec3 half);
int world_capsule(World *world, float radius, float length);
int world_cylinder(World *world, Vec3 half);
int world_cone(World *world, float radius, float height);
int world_plane(World *world, Vec3 normal, float offset);
int world_hull(World *world, const Vec3 *points ALB(len(count)), int count);
/// Each three corners make a triangle.
int world_mesh(World *world, const Vec3 *corners ALB(len(count)), int count);
/// No height is further than `reach` from 0.
int world_heightfield(World *world, const float *heights ALB(len(count)), int count, int columns,
                                                             float spacing, float reach);
int world_compound(World *world);
void world_add_child(World *world, int compound, int shape, Pose pose);
void world_set_margin(World *world, int shape, float margin);
Vec3 world_inertia(World *world, int shape, float mass);

/// The rotation to a symmetric tensor's principal axes, and its moments about them.
Quat diagonalize(Vec3 moments, Vec3 products, Vec3 *principal ALB(out));

typedef struct Motion {
  Pose pose;
  Vec3 vel, spin;
} Motion;

typedef struct Material {
  float mass, friction, restitution, damping, spin_damping, angular_factor;
  Vec3 inertia;
  int flags; ///< btCollisionObject::CollisionFlags.
  int group, mask;
} Material;

int world_body(World *world, int shape);
/// Also puts the body in the world.
void world_set_material(World *world, int body, Material material);
void world_remove_body(World *world, int body);
Motion world_get_motion(World *world, int body);
void world_set_motion(World *world, int body, Motion motion);
void world_push(World *world, int body, Vec3 force, Vec3 torque, Vec3 impulse, Vec3 torque_impulse);

typedef enum JointKind { ball, hinge, slider, fixed } JointKind;

/// `b` is -1 for the world. A hinge turns about its frames' Z, and a slider moves along their X.
/// With `low` above `high` it has no stops.
int world_joint(World *world, JointKind kind, int a, Pose on_a, int b, Pose on_b, float low,
                float high, bool collide);
void world_remove_joint(World *world, int joint);

/// The normal points from `b` to `a`. For a hit, `distance` is the fraction and `b` what was hit.
typedef struct Point {
  int a, b;
  Vec3 on_a, on_b, normal;
  float distance;
} Point;

/// Each of these queries gives a count, for world_point. Rays and sweeps see the groups in `mask`.
int world_pair(World *world, int a, int b, float reach);
int world_manifolds(World *world);
int world_ray(World *world, Vec3 from, Vec3 to, int mask);
int world_sweep(World *world, int shape, Pose from, Pose to, int mask, int ignore);
Point world_point(World *world, int index);

#ifdef __cplusplus
}
#endif

#endif
