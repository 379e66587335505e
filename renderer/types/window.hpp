// The window, and what the renderer tells of itself.
#pragma once

#include "types/colors.hpp"

struct Screenshot {
  holm::String path = "screenshot.png";
};
HOLM_MESSAGE(Screenshot, path);

/// What the game wants of the window.
struct Window {
  holm::String title = {};  ///< By default, the name of the game's folder.
  bool fullscreen = false;
  bool capture_mouse = false;  ///< It is let go while the game is paused.
};
HOLM_RESOURCE(Window, title, fullscreen, capture_mouse);

/// What the window is like, in pixels. It comes by a post, so a recording has it.
struct Screen {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool has_window = false;
  std::int32_t x = 0;
  std::int32_t y = 0;

  bool operator==(const Screen&) const = default;
};
HOLM_RESOURCE(Screen, width, height, has_window, x, y);
HOLM_TRANSIENT(Screen);

/// Of the last picture.
struct Statistics {
  holm::String device = {};
  std::uint64_t pictures = 0;  ///< That this process has drawn.
  std::uint32_t draw_calls = 0;
  std::uint32_t meshes = 0;
  std::uint32_t visible_meshes = 0;
  float take_ms = 0;  ///< In the run.
  float draw_ms = 0;  ///< On the render thread.
  holm::String quality = {};
  float scale = 1;  ///< Of the 3D resolution.
  std::uint64_t triangles = 0;
};
HOLM_RESOURCE(Statistics, device, pictures, draw_calls, meshes, visible_meshes, take_ms, draw_ms,
              quality, scale, triangles);
HOLM_TRANSIENT(Statistics);
