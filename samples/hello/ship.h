#pragma once
#include <albedo/annotate.h>

typedef struct Vec2 {
  float x, y;
} Vec2;

typedef struct Ship {
  Vec2 pos, vel;
  int hull ALB(range(0, 100));
} Ship;

void ship_fly(Ship *ship, float seconds);
