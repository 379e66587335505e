// The main loop. It makes each frame from the time that has passed and the posts that have come, or
// takes it from a recording, and has the game play it.
#pragma once

#include "kernel/game/game.hpp"

namespace holm::kernel {

/// Until the game has had its ticks, its recording ends, or it is asked to stop.
void play_frames(Game& game);

}  // namespace holm::kernel
