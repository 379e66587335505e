// What a game sets under [options.renderer].
#pragma once

#include "types/colors.hpp"

struct Options {
  std::uint16_t width = 1280;
  std::uint16_t height = 720;
  bool vsync = true;
  holm::String quality = "auto";
  std::uint8_t samples = 0;       ///< For each pixel; 0 goes by the quality.
  std::uint16_t shadow_size = 0;  ///< 0 goes by the quality.
  float longest_glide = 4;        ///< What moves further in a tick is shown to jump.
  holm::String font = "DejaVu Sans";
  std::uint32_t player = 1;  ///< Who has the keyboard, the mouse and the camera.
  bool validate = false;
};
HOLM_OPTIONS(Options, width, height, vsync, quality, samples, shadow_size, longest_glide, font,
             player, validate);
