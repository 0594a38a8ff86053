/* Vectors and rotations. */
#ifndef SANDBOX_VECTOR_H
#define SANDBOX_VECTOR_H

#include <albedo/annotate.h>

/// A point or a direction. Y is up.
typedef struct Vec3 {
  double x, y, z;
} ALB(finite) Vec3;

/// A rotation. It starts as the identity, and need not have length 1.
typedef struct Quat {
  double x, y, z, w;
} ALB(finite) Quat;

Vec3 vec3_add(Vec3 a, Vec3 b) ALB(operator("+"));
Vec3 vec3_sub(Vec3 a, Vec3 b) ALB(operator("-"));
Vec3 vec3_negate(Vec3 v) ALB(operator("-"));
Vec3 vec3_scale(Vec3 v, double factor) ALB(operator("*"));
Vec3 vec3_divide(Vec3 v, double divisor) ALB(operator("/"));
double vec3_dot(Vec3 a, Vec3 b);
Vec3 vec3_cross(Vec3 a, Vec3 b);
double vec3_length(Vec3 v);

/// The same direction with length 1. The zero vector stays zero.
Vec3 vec3_normalized(Vec3 v);

void quat_init(Quat *q) ALB(init);

/// A turn of `angle` radians about `axis`, by the right-hand rule. A zero axis gives the identity.
Quat quat_from_axis_angle(Vec3 axis, double angle ALB(finite));

/// The shortest turn that gives `q`: returns its angle, from 0 to pi, and its axis.
double quat_to_axis_angle(Quat q, Vec3 *axis ALB(out));

/// The rotation `b`, then `a`.
Quat quat_mul(Quat a, Quat b) ALB(operator("*"));
Vec3 quat_rotate(Quat q, Vec3 v) ALB(operator("*"));

/// The opposite rotation.
Quat quat_conjugate(Quat q);
double quat_length(Quat q);

/// The same rotation with length 1. The zero quaternion gives the identity.
Quat quat_normalized(Quat q);

#endif
