// Images in the world.
#pragma once

#include "types/colors.hpp"

struct Sprite {
  holm::String image = {};  ///< With none, it is a plain square.
  Rgba color = {1, 1, 1, 1};
  std::array<float, 4> region = {0, 0, 1, 1};  ///< Left, top, width and height, as fractions.
  std::int32_t layer = 0;
  bool billboard = false;
  bool additive = false;
  bool pixelated = false;
  bool flip_x = false;
  bool flip_y = false;
  bool sort_by_y = false;                   ///< Within its layer, a lower one is in front.
  std::int32_t order = 0;                   ///< Where all else is equal, a higher one is in front.
  std::array<float, 2> pivot = {0.5, 0.5};  ///< Where its entity is, from the left and the top.
  float pixels_per_unit = 0;                ///< With 0, it is a square of 1, or `size` is in units.
  std::array<float, 2> size = {};           ///< In pixels. With 0, it is that of the region.
  Rgba color_key = {};  ///< Unless its alpha is 0, this colour of the image is see-through.
};
HOLM_COMPONENT(Sprite, image, color, region, layer, billboard, additive, pixelated, flip_x, flip_y,
               sort_by_y, order, pivot, pixels_per_unit, size, color_key);
HOLM_ATTRIBUTE(Sprite, "replicated");

/// Makes a sprite or a tile layer pass by more slowly, or faster, as a camera moves.
struct Parallax {
  std::array<float, 2> factor = {1, 1};  ///< With 0, it moves with the camera.
  /// A camera that is here sees it in its true place. It is in the space of Transform.position.
  std::array<float, 2> origin = {};
  std::array<bool, 2> repeat = {};  ///< Whether a sprite goes on without end, across and down.
};
HOLM_COMPONENT(Parallax, factor, origin, repeat);
HOLM_ATTRIBUTE(Parallax, "replicated");
