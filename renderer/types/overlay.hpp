// What is drawn over the scene.
#pragma once

#include "types/colors.hpp"

/// A box, an image or a text over the scene, for one frame. The screen is 720 points high.
struct Draw {
  std::array<float, 2> anchor = {};  ///< Where x and y count from, as fractions of the screen.
  float x = 0;
  float y = 0;      ///< Downwards.
  float width = 0;  ///< A text wraps here, unless it is 0.
  float height = 0;
  Rgba color = {1, 1, 1, 1};
  float radius = 0;  ///< Of the corners.
  holm::String image = {};
  holm::String text = {};
  float size = 20;
  float align = 0;  ///< 0 is left, 0.5 centred and 1 right.
  bool bold = false;
  std::int32_t layer = 0;
};
HOLM_EVENT(Draw, anchor, x, y, width, height, color, radius, image, text, size, align, bold, layer);
HOLM_TRANSIENT(Draw);
