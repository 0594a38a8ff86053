/* The whole state of the game, and all that the executable and the mods can ask of it. This header,
   with the two that it includes, is the only description of either: saving, the inspector, Lua and
   reloading all work from it. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "entity.h"

#define FRAME_SECONDS (1.0 / 60)
#define MAX_ENTITIES 128
#define MAX_WAVE 9999

// clang-format off
/// What game_spawn can make.
typedef enum Kind {
  KIND_HERO ALB(name("hero")),
  KIND_GRUNT ALB(name("grunt")),
  KIND_HOPPER ALB(name("hopper")),
  KIND_SPITTER ALB(name("spitter")),
  KIND_BRUTE ALB(name("brute")),
  KIND_MEDKIT ALB(name("medkit")),
  KIND_CRATE ALB(name("crate")),
  KIND_SHOT ALB(name("shot"))
} Kind;
// clang-format on

typedef struct Gun {
  double interval ALB(range(0, 10), step(0.05)); ///< Seconds between shots.
  int pellets ALB(range(1, 12));                 ///< Projectiles in a shot.
  double spread ALB(range(0, 1), step(0.01));    ///< How far each may stray, in radians.
  double speed ALB(range(1, 40), step(1));       ///< Of a projectile, in m/s.
  double damage ALB(range(0, 1000), step(1), group("Impact"));
  double blast ALB(range(0, 20), step(0.1), group("Impact"));     ///< The radius that it hurts.
  double knockback ALB(range(0, 1000), step(1), group("Impact")); ///< In N s.
} Gun;

typedef struct Armory {
  Gun pistol, shotgun, launcher;
  Gun spit; ///< What spitters shoot with.
} Armory;

typedef struct Rules {
  double gravity ALB(range(0, 30), step(0.1), group("World")); ///< In m/s².
  Vec3 down ALB(normalized, range(-1, 1), group("World"));     ///< The way that gravity pulls.
  /// From the centre to each wall, in metres.
  double size ALB(range(5, 50), step(0.5), group("World"), label("Arena size"));
  /// The rest of a wave waits while this many monsters are alive.
  int crowd ALB(range(0, 64), group("Waves"), label("Monsters at once"));
  double spawn_interval ALB(range(0, 10), step(0.1), group("Waves")); ///< Between two monsters.
  double rest ALB(range(0, 60), step(0.5), group("Waves")); ///< Seconds between two waves.
} Rules;

struct Game {
  bool paused;
  uint64_t frame ALB(readonly); ///< Frames played so far.

  uint64_t score ALB(group("Score"));
  uint64_t kills ALB(readonly, group("Score"));
  uint64_t defeats ALB(readonly, group("Score")); ///< How often the hero has died.

  int wave ALB(range(0, MAX_WAVE), group("Wave"));   ///< A defeat takes it back to the start.
  int reserves ALB(range(0, 100000), group("Wave")); ///< Monsters that have yet to enter.
  /// Seconds until the next monster, or the next wave.
  double countdown ALB(range(0, MAX_SECONDS), readonly, net_transient, group("Wave"));

  Rules rules;
  Armory armory;
  Entity **entities ALB(owned, len(entity_count), capacity(entity_count));
  size_t entity_count ALB(hidden);

  uint64_t last_id ALB(readonly, hidden);
  uint64_t random ALB(readonly, hidden, net_transient); ///< The state of the random generator.
  char *mods ALB(owned, hidden, net_transient);         ///< What the mods keep, in a saved game.
};

/// The argument of the event "hit", which comes before the damage is taken off.
typedef struct Hit {
  Entity *victim ALB(readonly);
  double damage ALB(range(0, MAX_HP)); ///< A mod may change it.
} Hit;

void game_init(Game *game) ALB(init);
void game_finalize(Game *game) ALB(finalize);

/* ---- For the executable ---- */

void game_start(Game *game, uint64_t seed);

/// Plays one frame, and returns the seconds that passed: none while the game is paused.
double game_step(Game *game);

void game_draw(Game *game);
void game_print_score(const Game *game);

/// Takes over an entity that the factory made. False if the arena is full.
bool game_adopt(Game *game, Entity *entity);

/// The entity with this id, or NULL.
Entity *game_find(Game *game, uint64_t id) ALB(borrowed(game));

/* ---- For mods and the inspector too ---- */

/// The hero, or NULL between a defeat and the next start.
Entity *game_hero(Game *game) ALB(borrowed(game));

/// Makes an entity. NULL if the arena is full.
Entity *game_spawn(Game *game, Kind kind, Vec3 pos) ALB(borrowed(game));

/// A place by a wall, where monsters enter.
Vec3 game_entrance(Game *game);

// clang-format off
/// Hurts and throws back all the foes of `source` that are within `radius` of it.
void game_blast(Game *game, const Entity *source, double radius ALB(range(0, 20)),
                double damage ALB(range(0, MAX_HP)), double knockback ALB(range(0, 1000)));
// clang-format on

#endif
