// What a recording says of the game that it was made with, and whether it fits another.
#pragma once

#include "kernel/execute/game_instance.hpp"
#include "kernel/files/recording.hpp"
#include "kernel/game/recorded_builds.hpp"

namespace holm::kernel {

Builds builds_of(const GameInstance& game);

v1::RecordingHeader recording_header(GameInstance& game);

/// Fails if it cannot be played, and reports what may make it end differently.
absl::Status check_replay(const Replay& replay, GameInstance& game);

}  // namespace holm::kernel
