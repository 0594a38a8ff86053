/* A very small physics engine, which has only balls. */
#pragma once

#include <albedo/annotate.h>
#include <stdbool.h>

typedef struct Vec3 {
  double x, y, z;
} Vec3;

typedef struct Ball {
  Vec3 pos, vel;
  double radius;
  bool is_static;
} Ball;

typedef struct Contact {
  Vec3 point;
  Vec3 normal; ///< Pushes the first ball out of the second.
  double depth;
} Contact;

/// Lets gravity move the ball.
void ball_fall(Ball *ball, double dt);

/// Tells whether two balls overlap, and if so, how.
bool ball_touch(const Ball *a, const Ball *b, Contact *contact ALB(out));
