#pragma once

#include <glm/glm.hpp>
#include <limits>

/// A box along the axes.
struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::infinity()};
  glm::vec3 high{-std::numeric_limits<float>::infinity()};

  void add(glm::vec3 centre, float radius = 0) {
    low = glm::min(low, centre - radius);
    high = glm::max(high, centre + radius);
  }
  [[nodiscard]] bool is_empty() const { return low.x > high.x; }
  /// The centre and the radius of the one around it.
  [[nodiscard]] glm::vec4 sphere() const {
    return is_empty() ? glm::vec4(0) : glm::vec4((low + high) / 2.0F, glm::distance(low, high) / 2);
  }
};
