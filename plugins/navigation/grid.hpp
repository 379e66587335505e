// An area of square cells in the X-Y plane. Its data is a GridLayout, and then a byte for each
// cell, which is 1 if it is blocked.
#pragma once

#include "area.hpp"
#include "geometry.hpp"

struct GridLayout {
  glm::vec3 corner;  ///< The top left one, in the world.
  glm::ivec2 cells;  ///< Columns and rows.
  float cell_size;
  float radius;

  /// Counted in cells, to the right and down.
  [[nodiscard]] glm::vec2 locate(float x, float y) const {
    return glm::vec2(x - corner.x, corner.y - y) / cell_size;
  }
};

/// Throws std::runtime_error, with the cause and the way out.
std::vector<std::uint8_t> bake_grid(const GridLayout& layout, std::span<const Solid> solids);
std::shared_ptr<const Area> open_grid(std::span<const std::uint8_t> data);
