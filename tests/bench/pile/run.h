/* Bound beside the sandbox, so that C and the scene step the very same machine code. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "samples/sandbox/sandbox.h"

bool world_run(World *world, int steps, double dt);

#endif
