// How agents keep out of each other's way. It has no memory from one tick to the next.
#pragma once

#include <glm/glm.hpp>
#include <span>

/// An agent, in ground space.
struct Walker {
  glm::vec3 position{0};
  glm::vec3 velocity{0};
  glm::vec3 wanted{0};  ///< The velocity that it would have alone.
  float radius = 0;
  float speed = 0;
  bool avoids = false;
  bool can_be_pushed = false;
  bool squeezes = false;  ///< Through the others, which would otherwise hold it up for ever.
  bool is_on_grid = false;

  glm::vec3 chosen{0};  ///< The velocity that avoids the others.
  glm::vec3 push{0};    ///< The step out of those that it overlaps.
};

/// Sets `chosen` and `push` of each.
void avoid_each_other(std::span<Walker> walkers);
