/* The parts that entities are made of. Each starts with a Component, so one list holds them all. */
#ifndef ARENA_COMPONENTS_H
#define ARENA_COMPONENTS_H

#include <albedo/annotate.h>
#include <stdbool.h>

#define MAX_HP 10000
#define MAX_SECONDS 600

typedef struct Component {
  bool enabled; ///< The game passes over a component that is not.
} Component;

/// Lets an entity be hurt, and die of it.
typedef struct Health {
  Component base ALB(base);
  double hp ALB(range(0, MAX_HP), step(1), label("Hit points"));
  double max_hp ALB(range(0, MAX_HP), step(1), label("Most hit points"));
  double regeneration ALB(range(0, 100), step(0.5)); ///< Hit points regained in a second.
  /// Damage that has been dealt, and is taken off at the end of the frame.
  double wounds ALB(range(0, MAX_HP), hidden, net_transient);
} Health;

// clang-format off
typedef enum Tactic {
  TACTIC_CHARGE ALB(name("charge")),     ///< Run at the nearest foe.
  TACTIC_POUNCE ALB(name("pounce")),     ///< The same, in leaps.
  TACTIC_SKIRMISH ALB(name("skirmish")), ///< Circle it at a distance.
  TACTIC_SURVIVE ALB(name("survive"))    ///< Keep away from every foe, and collect pickups.
} Tactic;

/// Each has the name of its member of Armory.
typedef enum GunKind {
  GUN_PISTOL ALB(name("pistol")),
  GUN_SHOTGUN ALB(name("shotgun")),
  GUN_LAUNCHER ALB(name("launcher")),
  GUN_SPIT ALB(name("spit"))
} GunKind;
// clang-format on

/// Lets an entity move by itself.
typedef struct Brain {
  Component base ALB(base);
  Tactic tactic;
  double speed ALB(range(0, 20), step(0.1)); ///< Its top speed on foot, in m/s.
  double jump ALB(range(0, 20), step(0.1));  ///< The speed with which it leaves the ground.
} Brain;

/// Shoots at the entity's target.
typedef struct Weapon {
  Component base ALB(base);
  GunKind gun;
  int ammo ALB(range(0, 999)); ///< Shots until it is a pistol again. With 0, it never runs out.
  double cooldown ALB(range(0, MAX_SECONDS), readonly, net_transient); ///< Until the next shot.
} Weapon;

/// Hurts foes that touch the entity.
typedef struct Spikes {
  Component base ALB(base);
  double damage ALB(range(0, 1000), step(1), label("Damage a second"));
} Spikes;

/// Ends the entity when it meets a foe, a wall or the floor.
typedef struct Warhead {
  Component base ALB(base);
  double damage ALB(range(0, MAX_HP), step(1));
  double blast ALB(range(0, 20), step(0.1));     ///< Foes within this radius are hit too.
  double knockback ALB(range(0, 1000), step(1)); ///< The impulse on each, in N s.
} Warhead;

/// Ends the entity after a while.
typedef struct Lifetime {
  Component base ALB(base);
  double seconds ALB(range(0, MAX_SECONDS), step(0.1), label("Seconds left"));
} Lifetime;

/// A gift to the hero who touches it.
typedef struct Pickup {
  Component base ALB(base);
  double healing ALB(range(0, MAX_HP), step(1));
  GunKind gun ALB(group("Weapon"));
  int ammo ALB(range(0, 999), group("Weapon")); ///< With 0, there is no gun in it.
} Pickup;

/// The reward for a kill.
typedef struct Bounty {
  Component base ALB(base);
  int points ALB(range(0, 100000), step(5));
  double drop_chance ALB(range(0, 1), step(0.05)); ///< How likely it is to leave a pickup.
} Bounty;

void component_init(Component *component) ALB(init);
void health_init(Health *health) ALB(init);
void brain_init(Brain *brain) ALB(init);
void spikes_init(Spikes *spikes) ALB(init);
void lifetime_init(Lifetime *lifetime) ALB(init);
void bounty_init(Bounty *bounty) ALB(init);

#endif
