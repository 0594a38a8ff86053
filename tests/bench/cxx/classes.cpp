#include "classes.hpp"

#include <cstdlib>

namespace game {

static constexpr int COUNT = 10000;

Vec3 Vec3::operator+(const Vec3 &other) const { return {x + other.x, y + other.y, z + other.z}; }
Vec3 Vec3::operator*(float factor) const { return {x * factor, y * factor, z * factor}; }

Enemy *Enemy::spawn() { return new Enemy; }
void Enemy::kill(Enemy *enemy) { delete enemy; }

World::World() {
#ifdef STANDARD_TYPES
  enemies.resize(COUNT);
#else
  enemies = new Enemy[count = COUNT];
#endif
  for (int i = 0; i < COUNT; i++) enemies[i].target = &enemies[(i + 1) % COUNT];
}

World &World::instance() {
  static World world;
  return world;
}

void World::think(void (*think)(Enemy *, float), int count) {
  static int next;
  for (int i = 0; i < count; i++) think(&instance().enemies[next++ % COUNT], 0.5F);
}

bool World::cast(const Vec3 &from, float reach, Hit *hit) {
  hit->point = {from.x, 0, from.z};
  hit->distance = from.y;
  return from.y <= reach;
}

void Counter::add_number(int amount) { total += amount; }
void Counter::add_pair(float a, float b) { total += a + b; }
void Counter::add_vector(const Vec3 &amount) { total += amount.x; }
void Counter::add(int amount) { total += amount; }
void Counter::add(float a, float b) { total += a + b; }
void Counter::add(const char *amount) { total += std::strtod(amount, nullptr); }
void Counter::add(const Vec3 &amount) { total += amount.x; }

} // namespace game
