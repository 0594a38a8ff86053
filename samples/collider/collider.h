/* A home-grown collider for capsules, in single precision. It has two bugs for scenes to find. */
#ifndef COLLIDER_H
#define COLLIDER_H

#include <albedo/annotate.h>
#include <stdbool.h>

typedef struct Vec3 {
  float x, y, z;
} Vec3;

typedef struct Quat {
  float x, y, z, w;
} Quat;

/// All points within `radius` of a segment along Y. With no length, it is a sphere.
typedef struct Body {
  Vec3 pos;
  Quat rot;
  float radius;
  float half_length; ///< Of the segment, so without the caps.
} Body;

typedef struct Hit {
  Vec3 point;
  Vec3 normal; ///< Pushes the first body out of the second.
  float depth;
} Hit;

/// Whether the bodies overlap, and if so, how.
bool collide(const Body *a, const Body *b, Hit *hit ALB(out));

/// The share of `motion` that `a` can make before it touches `b`; above 1 if it never does.
float sweep(const Body *a, Vec3 motion, const Body *b, Hit *hit ALB(out));

#endif
