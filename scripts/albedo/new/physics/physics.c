#include "physics.h"

#include <math.h>

static Vec3 moved(Vec3 from, Vec3 direction, double amount) {
  return (Vec3){from.x + direction.x * amount, from.y + direction.y * amount,
                from.z + direction.z * amount};
}

void ball_fall(Ball *ball, double dt) {
  if (ball->is_static) return;
  ball->vel.y -= 9.81 * dt;
  ball->pos = moved(ball->pos, ball->vel, dt);
}

/* This has a bug, which the tutorial finds. */
bool ball_touch(const Ball *a, const Ball *b, Contact *contact) {
  Vec3 gap = moved(a->pos, b->pos, -1);
  double distance = sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
  double reach = 2 * a->radius;
  if (distance > reach) return false;
  contact->normal = distance > 0 ? moved((Vec3){0}, gap, 1 / distance) : (Vec3){0, 1, 0};
  contact->depth = reach - distance;
  contact->point = moved(b->pos, contact->normal, b->radius - contact->depth / 2);
  return true;
}
