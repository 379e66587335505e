// From quads to draw calls.
#pragma once

#include "frame/frame.hpp"
#include "quads/quad.hpp"

/// In their order, to a viewport of so many pixels. `samples_depth` is as for a BlendedSource.
void draw_quads(Frame& frame, gpu::RenderPass& pass, std::span<const Quad* const> quads,
                glm::vec2 pixels, bool samples_depth);
