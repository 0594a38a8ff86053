#define ENGINE_BUILDING
#include "engine.h"

float gravity = 10;
Ship flagship = {"Aurora", 100, 2};
const int crew_sizes[3] = {4, 8, 15};

float weight_of(float mass) { return mass * gravity; }
long hull_of_flagship(void) { return flagship.hull; }

double apply_twice(double (*function)(double value, int turn), double value) {
  return function(function(value, 1), 2);
}
