/* Everything in the arena is an entity: a ball with a list of components. */
#ifndef ARENA_ENTITY_H
#define ARENA_ENTITY_H

#include <stddef.h>
#include <stdint.h>

#include "components.h"
#include "vector.h"

#define NAME_SIZE 32
#define MAX_REACH 100 /* of each coordinate */
#define MAX_SPEED 100 /* along each axis */

typedef struct Game Game;
typedef struct Entity Entity;

// clang-format off
typedef enum Team {
  TEAM_NEUTRAL ALB(name("neutral")),
  TEAM_HEROES ALB(name("heroes")),
  TEAM_MONSTERS ALB(name("monsters"))
} Team;

typedef enum Traits {
  TRAIT_SOLID ALB(name("solid")) = 1,               ///< It collides with other solid entities.
  TRAIT_FLYING ALB(name("flying")) = 2,             ///< Gravity leaves it alone.
  TRAIT_INVULNERABLE ALB(name("invulnerable")) = 4, ///< It takes no damage.
  TRAIT_STUNNED ALB(name("stunned")) = 8            ///< It does not think.
} ALB(flags) Traits;
// clang-format on

struct Entity {
  uint64_t id ALB(readonly); ///< Never used again in this game.
  char name[NAME_SIZE];      ///< Its kind, unless a mod has renamed it.
  Team team;
  Traits traits;
  float color[3] ALB(color, range(0, 1));

  Vec3 pos ALB(range(-MAX_REACH, MAX_REACH), group("Body"), label("Position"));
  Vec3 vel ALB(range(-MAX_SPEED, MAX_SPEED), group("Body"), label("Velocity"));
  double radius ALB(range(0.05, 2), step(0.05), group("Body"));
  double mass ALB(range(0.1, 1000), step(0.1), group("Body")); ///< In kg.
  double bounciness ALB(range(0, 1), step(0.05), group("Body"));
  bool grounded ALB(readonly, net_transient, group("Body")); ///< It stands on something.

  Entity *target ALB(group("Mind")); ///< The foe that it is after, if any.
  /// Called once a frame. It is entity_follow_tactic, unless a mod has overridden it.
  void (*think)(Entity *entity, Game *game) ALB(transient, group("Mind"));

  Component **components ALB(owned, len(component_count), capacity(component_count));
  size_t component_count ALB(hidden);

  bool announced ALB(readonly, hidden, net_transient); ///< Mods have had its "spawn" event.
  bool dead ALB(readonly, hidden);                     ///< It goes at the end of the frame.
};

/// Scales every blow. It is not saved.
extern double knockback_scale ALB(range(0, 10));

void entity_init(Entity *entity) ALB(init);
void entity_finalize(Entity *entity) ALB(finalize);

/// Its component of the named type, such as "Health", or NULL.
Component *entity_get(Entity *entity, const char *type) ALB(borrowed(entity));

/// The same, but made if need be. NULL if no component has that name.
Component *entity_add(Entity *entity, const char *type) ALB(borrowed(entity));

/// Destroys its component of the named type, if it has one.
void entity_remove(Entity *entity, const char *type);

/// Ends it at the end of the frame, with no reward.
void entity_dismiss(Entity *entity);

/// Deals damage, if it has Health.
void entity_hurt(Entity *entity, double damage ALB(range(0, MAX_HP)));

/// Gives it a blow, in N s.
void entity_push(Entity *entity, Vec3 impulse);

/// How fast it moves, in m/s. Setting it keeps the direction.
double entity_get_pace(const Entity *entity) ALB(get("pace"));
void entity_set_pace(Entity *entity, double pace ALB(range(0, MAX_SPEED))) ALB(set("pace"));

/// Has it run this way for one frame, if it has a Brain.
void entity_steer(Entity *entity, Vec3 direction);

/// Has it jump, if it has a Brain and stands on something.
void entity_jump(Entity *entity);

/// Picks the nearest foe for its target, and moves as its Brain says.
void entity_follow_tactic(Entity *entity, Game *game);

/// The space between two entities' surfaces. It is negative if they overlap.
double entity_gap(const Entity *entity, const Entity *other);

#endif
