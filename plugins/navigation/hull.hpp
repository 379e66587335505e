#pragma once

#include "geometry.hpp"

/// The faces of the least convex shape around the points. There are none if they lie in one plane.
std::vector<Triangle> convex_hull(std::span<const glm::vec3> points);
