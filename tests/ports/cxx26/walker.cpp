// The C++ tutorial's engine, with no generator.
/* clang-format off */
#include <albedo/cxx26.h>

#include "walker.hpp"

ALB_REFLECT(walker, ^^walker);
