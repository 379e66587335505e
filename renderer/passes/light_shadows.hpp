#pragma once

#include "passes/lighting.hpp"

/// Draws the depths of meshes around the nearest point and spot lights. Each has a row of the map,
/// with the six faces of a cube.
class LightShadowPass {
 public:
  void draw(Frame& frame, const View& view, MeshRenderer& meshes, Lighting& lighting);

 private:
  /// By their rows. Views take turns with them.
  std::map<std::size_t, std::optional<gpu::Image>> maps_;
};
