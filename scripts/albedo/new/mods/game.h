#pragma once

#include <albedo/annotate.h>

typedef struct Enemy {
  int hp ALB(range(0, 1000)); ///< Hit points.
  float x ALB(finite);        ///< How far it has come.
  /// Runs once a frame.
  void (*think)(struct Enemy *self, float dt);
} Enemy;

typedef struct Hit {
  int damage ALB(range(0, 100));
} Hit;

typedef struct World {
  Enemy boss;
} World;

void world_init(World *world) ALB(init);

/// Takes the damage off the enemy's hit points.
void enemy_hurt(Enemy *enemy, Hit hit);
