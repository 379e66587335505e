// The data and the arithmetic that the plugins and the plain loop share.
#pragma once

#include <cstddef>

namespace bodies {

struct Position {
  float x = 0, y = 0, z = 0;

  friend bool operator==(const Position&, const Position&) = default;
};

struct Velocity {
  float x = 0, y = 0, z = 0;
};

inline Velocity velocity_of(std::size_t index) {
  return {static_cast<float>(index % 1000), static_cast<float>(index % 7) - 3, 0.5F};
}

inline void advance(Position& position, const Velocity& velocity, float dt) {
  position.x += velocity.x * dt;
  position.y += velocity.y * dt;
  position.z += velocity.z * dt;
}

}  // namespace bodies
