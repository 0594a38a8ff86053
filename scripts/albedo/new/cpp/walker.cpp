#include "walker.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <stdexcept>

namespace walker {

static glm::vec3 tilted(glm::vec3 v, float angle) {
  float c = std::cos(angle), s = std::sin(angle);
  return {c * v.x - s * v.y, s * v.x + c * v.y, v.z};
}

std::optional<Contact> Box::touch(const glm::vec3 &centre, float radius) const {
  glm::vec3 local = tilted(centre - pos, -tilt);
  glm::vec3 nearest = glm::clamp(local, -size / 2.0f, size / 2.0f);
  float distance = glm::distance(local, nearest);
  if (distance > radius) return std::nullopt;
  // A centre that is inside the box leaves through its top.
  if (distance == 0) nearest.y = size.y / 2, distance = local.y - nearest.y;
  glm::vec3 normal = distance > 0 ? (local - nearest) / distance : glm::vec3{0, 1, 0};
  return Contact{pos + tilted(nearest, tilt), tilted(normal, tilt), radius - distance};
}

Character::Character(std::string name) : name(std::move(name)) {}

void Character::walk(const glm::vec3 &velocity) { walk(velocity.x, velocity.z); }

void Character::walk(float x, float z) { wish = {x, 0, z}; }

void Character::jump(float speed) {
  if (!grounded) throw std::logic_error(name + " is in the air");
  vel.y = speed;
  grounded = false;
}

// Ground pushes straight up, so that standing on a slope does not creep down it.
void Character::leave(const Contact &contact) {
  if (contact.normal.y >= std::cos(glm::radians(max_slope))) {
    pos.y += contact.depth / contact.normal.y;
    vel.y = 0;
    grounded = true;
  } else {
    pos += contact.normal * contact.depth;
    vel -= contact.normal * glm::min(glm::dot(vel, contact.normal), 0.0f);
  }
}

void Character::step(const std::vector<Box> &boxes, float dt) {
  if (grounded) vel = wish;
  vel.y -= 9.81f * dt;
  pos += vel * dt;
  grounded = false;
  for (const Box &box : boxes)
    if (auto contact = box.touch(pos, radius)) leave(*contact);
}

Character &World::spawn(const std::string &name) { return characters.emplace_back(name); }

void World::step(float dt) {
  // on_land may spawn, so this counts where an iterator would go stale.
  for (std::size_t i = 0; i < characters.size(); i++) {
    Character &character = characters[i];
    bool was_grounded = character.grounded;
    character.step(boxes, dt);
    if (character.grounded && !was_grounded && on_land) on_land(character);
  }
}

} // namespace walker
