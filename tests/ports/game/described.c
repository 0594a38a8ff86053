/* The module `game`, for a build that has no generator. */
#include <albedo/describe.h>

#include "game.h"

ALB_STRUCT(Enemy, (int, hp, range(0, 100)), (float, x, finite));
ALB_STRUCT(Hit, (int, damage, range(0, 100)));
ALB_MODULE(game, Enemy, Hit);
