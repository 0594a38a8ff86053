#include "game.h"

void ship_fly(Ship *ship, float seconds) {
  ship->pos.x += ship->vel.x * seconds;
  ship->pos.y += ship->vel.y * seconds;
}
