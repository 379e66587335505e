// What a program without an engine would do. It is compiled with a plugin's flags.
#pragma once

#include <cstddef>
#include <vector>

#include "tests/benchmarks/plugins/bodies.hpp"

namespace holm::benchmarks {

class PlainLoop {
 public:
  explicit PlainLoop(std::size_t count);

  /// One tick at the default rate.
  void tick();

  [[nodiscard]] const std::vector<bodies::Position>& positions() const { return positions_; }

 private:
  std::vector<bodies::Position> positions_;
  std::vector<bodies::Velocity> velocities_;
  float dt_;
};

}  // namespace holm::benchmarks
