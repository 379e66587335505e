#pragma once

#include <algorithm>
#include <vector>

#include "frame/view.hpp"

/// What is on the inner side of some planes.
struct Frustum {
  std::vector<glm::vec4> planes;

  static Frustum of(const View& view) { return {{view.planes.begin(), view.planes.end()}}; }

  /// Leaves out what cannot shade anything that a camera sees. `light` is a position whose w is 1,
  /// or the direction to the sun.
  [[nodiscard]] Frustum casting_into(const View& camera, glm::vec4 light) const {
    Frustum casters = *this;
    for (const glm::vec4& plane : camera.planes) {
      if (glm::dot(plane, light) >= 0) casters.planes.push_back(plane);
    }
    return casters;
  }

  /// False also for what is not a number.
  [[nodiscard]] bool touches(glm::vec4 sphere) const {
    const glm::vec4 centre(glm::vec3(sphere), 1);
    return std::ranges::all_of(
        planes, [&](glm::vec4 plane) { return glm::dot(plane, centre) >= -sphere.w; });
  }
};
