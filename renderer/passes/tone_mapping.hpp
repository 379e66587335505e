#pragma once

#include "passes/scene_pass.hpp"

/// Turns a view's light into colours, adds the bloom and the vignette, and scales it up.
class ToneMappingPass {
 public:
  /// The bloom may be null.
  void draw(Frame& frame, const gpu::Image& light, const gpu::Image* bloom,
            const Destination& destination);

 private:
  std::optional<gpu::Image> small_;
};
