#include "tests/benchmarks/plain_loop.hpp"

namespace holm::benchmarks {

PlainLoop::PlainLoop(std::size_t count)
    : positions_(count), velocities_(count), dt_(static_cast<float>(1.0 / 60)) {
  for (std::size_t i = 0; i < count; ++i) velocities_[i] = bodies::velocity_of(i);
}

void PlainLoop::tick() {
  const float dt = dt_;
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    bodies::advance(positions_[i], velocities_[i], dt);
  }
}

}  // namespace holm::benchmarks
