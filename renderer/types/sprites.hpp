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
};
HOLM_COMPONENT(Sprite, image, color, region, layer, billboard, additive, pixelated);
HOLM_ATTRIBUTE(Sprite, "replicated");
