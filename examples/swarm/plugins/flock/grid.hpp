// The sky as a coarse grid. A bird looks at one cell's totals and not at each neighbour, so a tick
// costs the same however tightly the birds crowd.
#pragma once

#include <deps/motion.hpp>
#include <vector>

struct Cell {
  float birds = 0;
  deps::motion::Position position_sum;
  deps::motion::Velocity velocity_sum;
  deps::motion::Velocity escape;  // Points away from the threats nearby.
};

class Grid {
 public:
  static constexpr int kCellsAcross = 64;

  explicit Grid(float sky_size)
      : cell_size_(sky_size / kCellsAcross), cells_(kCellsAcross * kCellsAcross) {}

  [[nodiscard]] float cell_size() const { return cell_size_; }

  /// The point may lie up to one sky's width outside.
  Cell& at(float x, float y) { return cells_[index(x, y)]; }
  [[nodiscard]] const Cell& at(float x, float y) const { return cells_[index(x, y)]; }

 private:
  [[nodiscard]] unsigned index(float x, float y) const {
    const auto step = [this](float place) {
      return static_cast<unsigned>(place / cell_size_ + kCellsAcross) % kCellsAcross;
    };
    return step(y) * kCellsAcross + step(x);
  }

  float cell_size_;
  std::vector<Cell> cells_;
};
