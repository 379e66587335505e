#pragma once

#include "passes/lighting.hpp"

/// What to clear to, if the sky is all one colour. draw_sky() then does nothing.
std::optional<VkClearColorValue> plain_sky(const Frame& frame, const Lighting& lighting,
                                           bool is_encoded);
/// Behind all that has been drawn. The view's uniforms and its lighting are bound.
void draw_sky(Frame& frame, gpu::RenderPass& pass, const Lighting& lighting);
