// Colliders and models as triangles in the world.
#pragma once

#include <vector>

#include "digest.hpp"
#include "types.hpp"

using Triangle = std::array<glm::vec3, 3>;

/// A collider that does not move.
struct Solid {
  transform::Pose pose;
  Collider collider;

  void add_to(Digest& digest) const;
  /// They face either way. There are none if physics cannot use the collider either.
  [[nodiscard]] std::vector<Triangle> triangles() const;
};
