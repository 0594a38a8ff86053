/* Adds, removes and measures joints. */
#include "backend.h"
#include "check.h"

#include <stdlib.h>
#include <string.h>

static Frame pose_of(const Body *body) {
  return body ? (Frame){body->pos, quat_normalized(body->rot)} : (Frame){.rot.w = 1};
}

Frame sandbox_frame_within(Frame outer, Frame inner) {
  return (Frame){vec3_add(outer.pos, quat_rotate(outer.rot, inner.pos)),
                 quat_normalized(quat_mul(outer.rot, inner.rot))};
}

Frame sandbox_frame_inverse(Frame frame) {
  Quat back = quat_conjugate(frame.rot);
  return (Frame){quat_rotate(back, vec3_negate(frame.pos)), back};
}

Frame sandbox_frame_on(const Body *body, Frame frame) {
  return sandbox_frame_within(pose_of(body), frame);
}

/* A rotation that takes X to `axis`. */
static Quat pointing_along(Vec3 axis) {
  Vec3 pivot = vec3_cross(vec3_axis(0), axis);
  double sine = vec3_length(pivot);
  return quat_from_axis_angle(sine > 0 ? pivot : vec3_axis(1), atan2(sine, axis.x));
}

static bool check_ends(World *world, const Body *a, const Body *b) {
  if (a == b) return sandbox_blame(world->error, a, "a joint takes two different bodies");
  return sandbox_check_member(world, a) && sandbox_check_body(world, a) &&
         (!b || (sandbox_check_member(world, b) && sandbox_check_body(world, b)));
}

Joint *world_add_joint(World *world, JointKind kind, const Body *a, const Body *b, Vec3 anchor,
                       Vec3 axis) {
  world->error[0] = '\0';
  if (kind == JOINT_BALL) axis = vec3_axis(0);
  if (!check_ends(world, a, b) || !sandbox_check_anchor(world->error, anchor, axis)) return NULL;
  Frame frame = {anchor, pointing_along(axis)};
  Joint joint = {.kind = kind,
                 .a = a->id,
                 .b = b ? b->id : 0,
                 .on_a = sandbox_frame_within(sandbox_frame_inverse(pose_of(a)), frame),
                 .on_b = sandbox_frame_within(sandbox_frame_inverse(pose_of(b)), frame)};
  if (!sandbox_check_joint(world->error, &joint, world->joint_count)) return NULL;
  Joint **joints = sandbox_reserve(world->joints, &world->joint_capacity, world->joint_count + 1,
                                   sizeof(Joint *));
  if (joints) world->joints = joints;
  Joint *added = joints ? malloc(sizeof *added) : NULL;
  if (!added) {
    sandbox_out_of_memory(world->error);
    return NULL;
  }
  *added = joint;
  return world->joints[world->joint_count++] = added;
}

bool world_remove_joint(World *world, Joint *joint) {
  world->error[0] = '\0';
  for (size_t i = 0; i < world->joint_count; i++) {
    if (world->joints[i] != joint) continue;
    world->joint_count--;
    memmove(world->joints + i, world->joints + i + 1, (world->joint_count - i) * sizeof(Joint *));
    free(joint);
    return true;
  }
  return sandbox_fail(world->error, "joint: it is not in this world");
}

bool sandbox_joint_ends(World *world, const Joint *joint, const Body *ends[2]) {
  ends[0] = world_find(world, joint->a);
  ends[1] = world_find(world, joint->b);
  return ends[0] && ends[0] != ends[1] && (ends[1] || !joint->b);
}

double world_joint_position(World *world, const Joint *joint) {
  const Body *ends[2];
  if (joint->kind == JOINT_BALL || !sandbox_joint_ends(world, joint, ends)) return 0;
  Frame base = sandbox_frame_inverse(sandbox_frame_on(ends[1], joint->on_b));
  Frame moved = sandbox_frame_within(base, sandbox_frame_on(ends[0], joint->on_a));
  if (joint->kind == JOINT_SLIDER) return moved.pos.x;
  return remainder(2 * atan2(moved.rot.x, moved.rot.w), 2 * SANDBOX_PI);
}
