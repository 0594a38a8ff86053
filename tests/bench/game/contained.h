/* The game's enemies again, as a container of the user's own holds them. */
#pragma once
#include <albedo/container.h>

#include "game.h"

extern const alb_container enemy_list;

typedef struct Army {
  World *enemies ALB(container(enemy_list), element(Enemy));
} Army;

Army *game_army(void) ALB(unowned);
