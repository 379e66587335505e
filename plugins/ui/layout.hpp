#pragma once

#include <deps/renderer.hpp>

#include "page.hpp"

inline constexpr float kScreenHeight = 720;
inline constexpr float kButtonMargin = 14;

/// Gives every box its place and size, on a screen of that many points across.
void lay_out(Page& page, float screen_width, holm::Ask<deps::renderer::measure> measure);
