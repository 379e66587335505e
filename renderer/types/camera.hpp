// From where the world is seen.
#pragma once

#include "types/colors.hpp"

enum class Projection : std::uint8_t { perspective, orthographic };
HOLM_ENUM(Projection, perspective, orthographic);

struct Camera {
  Projection projection = Projection::perspective;
  float fov = 60;     ///< From the bottom to the top, in degrees.
  float height = 10;  ///< Of what an orthographic one sees.
  float near = 0.1F;
  float far = 1000;
  std::int32_t priority = 0;
  std::uint32_t player = 0;                      ///< 0 is every player.
  std::array<float, 4> viewport = {0, 0, 1, 1};  ///< Left, top, width and height, as fractions.
  holm::String target = {};  ///< It draws to the image "camera:" and this, and not to the screen.
  std::array<std::uint16_t, 2> target_size = {256, 256};
  /// Above 0, an orthographic one shows each pixel of such art as a whole number of the screen's.
  float pixels_per_unit = 0;
  /// The left, bottom, right and top of what an orthographic one may show. Equal ones are no limit.
  std::array<float, 4> limits = {};
};
HOLM_COMPONENT(Camera, projection, fov, height, near, far, priority, player, viewport, target,
               target_size, pixels_per_unit, limits);
HOLM_ATTRIBUTE(Camera, "replicated");
