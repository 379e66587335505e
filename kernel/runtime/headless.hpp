// The backend of a game without a window: a clock, and nothing else.
#pragma once

#include "kernel/runtime/game.hpp"

namespace holm::kernel {

/// Ticks a started game, in real time or flat out as its spec says, until it has had its ticks or
/// is asked to stop.
void play_headless(Game& game);

}  // namespace holm::kernel
