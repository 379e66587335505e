// Tiled's shapes as convex pieces, since colliders must be convex.
#pragma once

#include "conversions.hpp"

struct Outline {
  std::vector<glm::dvec2> points;
  bool is_circle = false;

  /// The least and the greatest corner of the box around it.
  [[nodiscard]] std::pair<glm::dvec2, glm::dvec2> bounds() const;
  /// Whether it is that box.
  [[nodiscard]] bool is_box() const;
  void transform(const glm::dmat2& axes, glm::dvec2 shift);
};

/// Clockwise, where Y is down.
glm::dmat2 turning(double degrees);

/// From the object's position, without its rotation. `axes` project its coordinates.
std::vector<Outline> outlines_of(const tiled::Object& object, const glm::dmat2& axes);
