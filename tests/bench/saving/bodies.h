/* What saving_bench.lua saves, beside the sandbox's World. */
#ifndef BENCH_BODIES_H
#define BENCH_BODIES_H

#include "samples/sandbox/sandbox.h"

typedef struct Float3 {
  float x, y, z;
} ALB(finite) Float3;

/// It has padding, and every member but the id is checked.
typedef struct FlatBody {
  uint32_t id;
  Float3 pos, vel, spin;
  float rot[4] ALB(finite);
  float mass ALB(range(0.001, 1e6));
  bool awake;
} FlatBody;

typedef struct FlatBodies {
  FlatBody *all ALB(owned, len(count));
  size_t count;
} FlatBodies;

typedef struct Bodies {
  Body *all ALB(owned, len(count));
  size_t count;
} Bodies;

#endif
