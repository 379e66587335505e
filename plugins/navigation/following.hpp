// One agent's way to its goal.
#pragma once

#include "area.hpp"

/// In ground space.
struct Journey {
  glm::vec3 position;
  glm::vec3 goal;
  float distance;  ///< So near is near enough.
  float speed;
  float acceleration;
};

struct Progress {
  AgentState state;
  glm::vec3 velocity{0};  ///< That it wants.
};

/// Keeps the route up to date. `state` is that of the last tick.
Progress follow(const FoundArea& found, const Journey& journey, AgentState state, Route& route,
                const holm::Context& ctx);
