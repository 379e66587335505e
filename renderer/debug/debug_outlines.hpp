// Shapes for debugging, as the lines and labels that are drawn for them.
#pragma once

#include <deps/transform.hpp>
#include <string>
#include <vector>

using deps::transform::DebugShape;
using deps::transform::Line;

struct DebugLabel {
  std::array<float, 3> position;
  std::array<float, 4> color;
  std::string text;
};

struct DebugOutlines {
  std::vector<Line> lines;
  std::vector<DebugLabel> labels;

  void add(const DebugShape& shape, const std::string& text);
};
