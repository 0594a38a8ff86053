// The game of game/game.h as C++ classes, with the same data. With STANDARD_TYPES, its name is a
// std::string and its list a std::vector.
#pragma once
#include <albedo/annotate.h>

#include <cstdint>
#include <string>
#include <vector>

namespace game {

struct Vec3 {
  float x = 0, y = 0, z = 0;
  Vec3() = default;
  Vec3(float x, float y, float z) : x(x), y(y), z(z) {}
  Vec3 operator+(const Vec3 &other) const;
  Vec3 operator*(float factor) const;
};

enum class Mood { Idle, Chase, Flee };

class Enemy {
public:
  Vec3 pos, vel{1, 0, 0};
  int16_t hp ALB(range(0, 1000)) = 100;
  uint8_t level = 0;
  bool awake = false;
  Mood mood = Mood::Idle;
  Enemy *target = nullptr;
#ifdef STANDARD_TYPES
  std::string name = "grunt";
#else
  char name[16] = "grunt";
#endif

  static Enemy *spawn() ALB(owned(game::Enemy::kill));
  static void kill(Enemy *enemy ALB(destroys));
};

struct Hit {
  Vec3 point;
  float distance = 0;
};

class World {
public:
#ifdef STANDARD_TYPES
  std::vector<Enemy> enemies;
#else
  Enemy *enemies ALB(len(count));
  int count;
#endif

  static World &instance() ALB(unowned);
  static void think(void (*think)(Enemy *enemy, float dt), int count);
  static bool cast(const Vec3 &from, float reach, Hit *hit ALB(out));

private:
  World();
};

/// An overload of `add` does the same as the plain method that has its parameters.
class Counter {
public:
  double total = 0;
  void add_number(int amount);
  void add_pair(float a, float b);
  void add_vector(const Vec3 &amount);
  void add(int amount);
  void add(float a, float b);
  void add(const char *amount);
  void add(const Vec3 &amount);
};

} // namespace game
