#include "game.h"

static void walk(Enemy *self, float dt) { self->x += dt; }

void world_init(World *world) { world->boss = (Enemy){.hp = 100, .think = walk}; }

void enemy_hurt(Enemy *enemy, Hit hit) {
  enemy->hp = enemy->hp > hit.damage ? enemy->hp - hit.damage : 0;
}
