#include "run.h"

bool world_run(World *world, int steps, double dt) {
  for (int i = 0; i < steps; i++)
    if (!world_step(world, dt)) return false;
  return true;
}
