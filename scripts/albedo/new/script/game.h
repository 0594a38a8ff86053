#pragma once

#include <albedo/annotate.h>
#include <stdbool.h>

typedef struct Vec2 {
  float x, y;
} Vec2;

typedef struct Ship {
  Vec2 pos, vel;
  int hull; ///< What is left of its armour.
} Ship;

/// Moves the ship at its velocity.
void ship_fly(Ship *ship, float seconds);
