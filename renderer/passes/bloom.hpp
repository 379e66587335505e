#pragma once

#include "frame/frame.hpp"

/// Blurs the light that passes the threshold, by halving it again and again and doubling it back.
class BloomPass {
 public:
  /// Null if the scene has no bloom.
  const gpu::Image* draw(Frame& frame, const gpu::Image& light);

 private:
  std::array<std::optional<gpu::Image>, 8> levels_;
};
