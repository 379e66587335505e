// Where frames come from: a plugin that is a backend, or else the kernel's own clock.
#pragma once

#include <memory>
#include <optional>

#include "kernel/game/game.hpp"

namespace holm::kernel {

class FrameSource {
 public:
  virtual ~FrameSource() = default;

  /// Waits once, and looks after the game meanwhile. Nothing if something else happened first,
  /// which may have changed what the game wants. Its posts are valid.
  virtual std::optional<v1::Frame> next() = 0;
};

std::unique_ptr<FrameSource> frame_source_for(Game& game);

/// Whether each frame is to have one tick, however little time has passed.
bool is_flat_out(Game& game);

}  // namespace holm::kernel
