#pragma once

#include "passes/lighting.hpp"

/// Draws the depths of meshes from the sun, in cascades that each cover less and are sharper.
class SunShadowPass {
 public:
  void draw(Frame& frame, const View& view, MeshRenderer& meshes, Lighting& lighting);

 private:
  /// By whether it has several cascades. Views take turns with them.
  std::array<std::optional<gpu::Image>, 2> maps_;
};
