/* The game: a boss walks for four seconds, and is hit once a second. */
#include <stdio.h>

#include "game.h"

static World world;

int main(void) {
  world_init(&world);
  for (int frame = 0; frame < 4; frame++) {
    world.boss.think(&world.boss, 1);
    Hit hit = {.damage = 10};
    enemy_hurt(&world.boss, hit);
  }
  printf("the boss has %d hp, at x = %g\n", world.boss.hp, world.boss.x);
  return 0;
}
