// Sprites, texts and the overlay, as rectangles of the atlas in the order in which they are drawn.
#pragma once

#include "drawing/frame_uniforms.hpp"
#include "loading/atlas.hpp"

struct Quad {
  glm::vec4 corner;  ///< The top left. w is 1 in the world, and 0 for pixels of the screen.
  glm::vec4 across;
  glm::vec4 down;
  glm::vec4 texels;  ///< Left, top, right and bottom.
  glm::vec4 color;   ///< Linear and premultiplied.
  glm::vec4 style;   ///< The width, height and corner radius in pixels, and 1 if it is pixelated.
};

struct Quads {
  std::vector<Quad> world;
  std::vector<Quad> overlay;
};

Quads make_quads(gpu::CommandContext& context, const Scene& scene, const FrameUniforms& uniforms,
                 Atlas& atlas, Fonts& fonts);
