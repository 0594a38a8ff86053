/* Joints: plain data, like bodies. */
#ifndef SANDBOX_JOINT_H
#define SANDBOX_JOINT_H

#include "body.h"

// clang-format off
typedef enum JointKind {
  JOINT_BALL ALB(name("ball")),    ///< The frames share their origin.
  JOINT_HINGE ALB(name("hinge")),  ///< They share their origin and their X axis.
  JOINT_SLIDER ALB(name("slider")) ///< They only move along their shared X axis.
} JointKind;
// clang-format on

/// A pose within a body.
typedef struct Frame {
  Vec3 pos;
  Quat rot;
} Frame;

/// Holds a frame on one body to a frame on another. Once either body is removed, it does nothing.
typedef struct Joint {
  JointKind kind;
  uint64_t a ALB(readonly); ///< The id of a body.
  uint64_t b ALB(readonly); ///< The id of another, or 0 for the world itself.
  Frame on_a, on_b;
  bool limited; ///< A hinge or a slider stops at `low` and `high`.
  double low ALB(range(-SANDBOX_MAX_POSITION, SANDBOX_MAX_POSITION));
  double high ALB(range(-SANDBOX_MAX_POSITION, SANDBOX_MAX_POSITION));
  bool collide; ///< Whether the two bodies still collide with each other.
} Joint;

#endif
