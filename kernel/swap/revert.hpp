// Going back to earlier builds once their processes are gone: in the middle of a tick, which the
// earlier builds then play to its end.
#pragma once

#include "kernel/execute/game_instance.hpp"
#include "kernel/swap/fallbacks.hpp"

namespace holm::kernel {

/// Returns whether a type has another layout now. After an error the game is as it was. `earlier`
/// are the fallbacks that remain.
absl::StatusOr<bool> revert_to(Fallback& fallback, GameInstance& game, const Fallbacks& earlier);

}  // namespace holm::kernel
