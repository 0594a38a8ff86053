/* What a new component holds, whether the game, a mod or the inspector asked for it. */
#include "components.h"

void component_init(Component *component) { component->enabled = true; }

void health_init(Health *health) { health->hp = health->max_hp = 100; }

void brain_init(Brain *brain) {
  brain->speed = 3;
  brain->jump = 5;
}

void spikes_init(Spikes *spikes) { spikes->damage = 20; }

void lifetime_init(Lifetime *lifetime) { lifetime->seconds = 10; }

void bounty_init(Bounty *bounty) { bounty->drop_chance = 0.25; }
