#pragma once

#include "frame/frame.hpp"

/// Vulkan wants something at each binding that a shader names, also where a constant has switched
/// its use off.
class DefaultBindings {
 public:
  /// At the start of a picture.
  void bind(Frame& frame);

 private:
  std::optional<gpu::Image> depth_;
  std::optional<gpu::Image> cube_;
};
