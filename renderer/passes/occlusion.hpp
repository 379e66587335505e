#pragma once

#include "passes/lighting.hpp"

/// Ambient occlusion, from the depths of the opaque meshes at half the resolution.
class OcclusionPass {
 public:
  void draw(Frame& frame, const View& view, MeshRenderer& meshes, Lighting& lighting);

 private:
  std::optional<gpu::Image> depth_;
  std::optional<gpu::Image> noisy_;
  std::optional<gpu::Image> blurred_;
};
