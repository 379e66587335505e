#pragma once

#include "gpu/pipelines.hpp"

namespace gpu {

/// For RenderPass::fill(). The fragment shader gets its place in the viewport, from 0 to 1.
Program fill_program(Code fragment);
/// It shows the image at kFirstMap.
const Program& copy_program();

}  // namespace gpu
