// Sprites, texts and the overlay, as rectangles of the atlas in the order in which they are drawn.
#pragma once

#include "frame/blended.hpp"
#include "quads/atlas.hpp"

struct Quad {
  glm::vec4 corner;  ///< The top left. w is 1 in the world, and 0 for pixels of the screen.
  glm::vec4 across;
  glm::vec4 down;
  glm::vec4 texels;  ///< Left, top, right and bottom.
  glm::vec4 color;   ///< Linear and premultiplied.
  glm::vec4 style;   ///< The width, height and corner radius in pixels, and 1 if it is pixelated.
};

struct Quads {
  enum class Kind : std::uint8_t { kWorld, kLines, kOverlay };

  std::vector<Quad> quads;
  /// Only of the world: each sprite and text, and where its quads end.
  std::vector<BlendedItem> items = {};
  std::vector<std::uint32_t> ends = {};
};

Quads make_quads(Quads::Kind kind, gpu::CommandContext& context, const Scene& scene,
                 const View& view, Atlas& atlas, Fonts& fonts);
