// Where the renderer draws the tiles of a TileLayer, in pixels with Y down.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>

namespace tiles {

inline constexpr int kChunkShift = 5;
inline constexpr int kChunkSide = 1 << kChunkShift;
inline constexpr int kChunkCells = kChunkSide * kChunkSide;

inline constexpr std::uint32_t kFlipX = 1U << 31;
inline constexpr std::uint32_t kFlipY = 1U << 30;
inline constexpr std::uint32_t kDiagonal = 1U << 29;
inline constexpr std::uint32_t kThirdTurn = 1U << 28;
inline constexpr std::uint32_t kNumber = kThirdTurn - 1;

template <class Pair>
glm::dvec2 vec(const Pair& pair) {
  return {pair[0], pair[1]};
}

/// Where a cell is among the tiles of its chunk.
inline int index_in_chunk(int column, int row) {
  return (row & (kChunkSide - 1)) * kChunkSide + (column & (kChunkSide - 1));
}

/// The top left corner of the box around a cell.
template <class TileLayer>
glm::dvec2 cell_corner(const TileLayer& layer, int column, int row) {
  return vec(layer.column_step) * (1.0 * column) + vec(layer.row_step) * (1.0 * row) +
         vec(layer.odd_column_shift) * (1.0 * (column & 1)) +
         vec(layer.odd_row_shift) * (1.0 * (row & 1));
}

/// From a point of a tile, relative to its centre, to one relative to its cell's bottom left
/// corner.
struct Placement {
  glm::dmat2 axes;
  glm::dvec2 centre;
};

inline Placement place(std::uint32_t tile, bool is_hexagonal, glm::dvec2 size, glm::dvec2 offset) {
  Placement placed{{(tile & kFlipX) != 0 ? -1 : 1, 0, 0, (tile & kFlipY) != 0 ? -1 : 1}, offset};
  if (is_hexagonal && (tile & (kDiagonal | kThirdTurn)) != 0) {
    const double angle =
        glm::radians(((tile & kDiagonal) != 0 ? 60.0 : 0) + ((tile & kThirdTurn) != 0 ? 120 : 0));
    placed.axes = glm::dmat2(glm::cos(angle), glm::sin(angle), -glm::sin(angle), glm::cos(angle)) *
                  placed.axes;
  } else if ((tile & kDiagonal) != 0) {
    placed.axes = placed.axes * glm::dmat2(0, 1, 1, 0);
    size = {size.y, size.x};
  }
  placed.centre += size * glm::dvec2(0.5, -0.5);
  return placed;
}

/// The one of `frames`, which are not empty and have `milliseconds`, that shows at a time.
template <class Frames>
const auto& frame_at(const Frames& frames, std::uint64_t milliseconds) {
  std::uint64_t total = 0;
  for (const auto& frame : frames) total += frame.milliseconds;
  std::uint64_t rest = total == 0 ? 0 : milliseconds % total;
  for (const auto& frame : frames) {
    if (rest < frame.milliseconds) return frame;
    rest -= frame.milliseconds;
  }
  return frames.front();
}

}  // namespace tiles
