#include <algorithm>
#include <cstring>

#include "grid.hpp"

namespace {

using FlatTriangle = std::array<glm::vec2, 3>;

/// Whether an edge of the triangle has the whole square on its outer side.
bool is_apart(const FlatTriangle& triangle, glm::vec2 centre, float half) {
  for (int i = 0; i < 3; ++i) {
    const glm::vec2 edge = triangle[(i + 1) % 3] - triangle[i];
    const glm::vec2 normal(-edge.y, edge.x);
    const float third = glm::dot(normal, triangle[(i + 2) % 3] - triangle[i]);
    const float square = glm::dot(normal, centre - triangle[i]);
    const float reach = half * (std::abs(normal.x) + std::abs(normal.y));
    if (square - reach > std::max(third, 0.0F) || square + reach < std::min(third, 0.0F)) {
      return true;
    }
  }
  return false;
}

void block_cells(const GridLayout& layout, const FlatTriangle& triangle, std::uint8_t* cells) {
  // What only touches a cell leaves it free. An agent that is wider than a cell needs more room.
  const float half = std::max(0.5F, layout.radius / layout.cell_size) - 0.02F;
  const auto [a, b, c] = triangle;
  const glm::vec2 size(layout.cells);
  const glm::ivec2 first =
      glm::clamp(glm::ceil(glm::min(glm::min(a, b), c) - half - 0.5F), glm::vec2(0), size);
  const glm::ivec2 end =
      glm::clamp(glm::ceil(glm::max(glm::max(a, b), c) + half - 0.5F), glm::vec2(0), size);
  for (int row = first.y; row < end.y; ++row) {
    for (int column = first.x; column < end.x; ++column) {
      if (is_apart(triangle, glm::vec2(column, row) + 0.5F, half)) continue;
      cells[row * layout.cells.x + column] = 1;
    }
  }
}

}  // namespace

std::vector<std::uint8_t> bake_grid(const GridLayout& layout, std::span<const Solid> solids) {
  constexpr std::int64_t kMaxCells = 1 << 20;
  const std::int64_t count = std::int64_t{layout.cells.x} * layout.cells.y;
  if (!is_usable(layout.corner) || !(layout.cell_size >= 0.001F && layout.cell_size <= 1e6F) ||
      !(layout.radius >= 0 && layout.radius <= 1e6F)) {
    throw std::runtime_error("its radius must not be negative, and cell_size is at least 0.001");
  }
  if (layout.cells.x <= 0 || layout.cells.y <= 0 || count > kMaxCells) {
    throw std::runtime_error("it needs from 1 to 1,048,576 cells; set columns and rows");
  }
  std::vector<std::uint8_t> data(sizeof layout + count);
  std::memcpy(data.data(), &layout, sizeof layout);
  for (const Solid& solid : solids) {
    const std::vector<Triangle> triangles = solid.triangles();
    const auto reaches = [&](float side) {
      return std::ranges::any_of(triangles, [&](const Triangle& triangle) {
        return std::ranges::any_of(
            triangle, [&](glm::vec3 corner) { return side * (corner.z - layout.corner.z) >= 0; });
      });
    };
    if (!reaches(1) || !reaches(-1)) continue;
    for (const auto& [a, b, c] : triangles) {
      block_cells(layout,
                  {layout.locate(a.x, a.y), layout.locate(b.x, b.y), layout.locate(c.x, c.y)},
                  &data[sizeof layout]);
    }
  }
  return data;
}
