#pragma once

#include "frame/frame.hpp"
#include "frame/view.hpp"

/// Runs the game's screen shaders, each on what the last one gave.
class ScreenShaderPass {
 public:
  /// The image that has the result: `picture`, or one of its own.
  gpu::Image& draw(Frame& frame, const View& view, gpu::Image& picture);

 private:
  std::optional<gpu::Image> other_;
};
