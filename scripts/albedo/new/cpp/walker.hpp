// A small engine: characters that walk among boxes.
#pragma once

#include <albedo/annotate.h>

#include <deque>
#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

namespace walker {

struct Contact {
  glm::vec3 point, normal;
  float depth;
};

/// A solid part of the level.
struct Box {
  glm::vec3 pos{0}, size{1};
  float tilt = 0; ///< About the Z axis, in radians.

  /// How a ball overlaps the box, if it does.
  std::optional<Contact> touch(const glm::vec3 &centre, float radius) const;
};

/// A ball that walks as a player expects: it stands still on a gentle slope, and slides on a steep
/// one.
class Character {
public:
  explicit Character(std::string name);

  std::string name;
  glm::vec3 pos{0}, vel{0};
  float radius ALB(range(0.01, 100)) = 0.5f;
  float max_slope ALB(range(0, 90)) = 45; ///< In degrees.

  /// Sets the velocity along the ground that it tries to keep.
  void walk(const glm::vec3 &velocity);
  void walk(float x, float z);

  /// Throws std::logic_error in the air.
  void jump(float speed = 5);

  bool on_ground() const { return grounded; }

private:
  friend class World;
  void step(const std::vector<Box> &boxes, float dt);
  void leave(const Contact &contact);

  glm::vec3 wish{0};
  bool grounded = false;
};

class World {
public:
  std::vector<Box> boxes;
  std::function<void(Character &)> on_land;

  Character &spawn(const std::string &name) ALB(borrowed(this));
  void step(float dt);

private:
  std::deque<Character> characters;
};

} // namespace walker
