// Text in the world, and measuring it.
#pragma once

#include "types/colors.hpp"

struct Text {
  holm::String text = {};
  Rgba color = {1, 1, 1, 1};
  float size = 0.5F;
  std::int32_t layer = 0;
  bool bold = false;
  bool billboard = true;
};
HOLM_COMPONENT(Text, text, color, size, layer, bold, billboard);
HOLM_ATTRIBUTE(Text, "replicated");

struct Passage {
  holm::String text = {};
  float size = 20;
  float width = 0;
  bool bold = false;
};
HOLM_MESSAGE(Passage, text, size, width, bold);

struct Extent {
  float width = 0;
  float height = 0;
};
HOLM_MESSAGE(Extent, width, height);
