// The steps that a swap and its undoing have in common.
#pragma once

#include <string>
#include <vector>

#include "holm/v1/control.pb.h"
#include "kernel/swap/pending_build.hpp"

namespace holm::kernel {

struct Handover {
  PluginSlots retired;
  /// The packages with a new process.
  std::vector<std::string> new_slots;
  /// Those of them whose failure undoes the swap.
  std::set<std::string> on_trial;
  v1::SwapReply report;
};

/// Gives the game the build's new slots, in place of those that it retires. Nothing can run before
/// the game has installed the build's config.
Handover exchange_slots(GameInstance& game, PendingBuild& build);

/// Into a world that is empty, and has the snapshot's types.
void restore_world(GameInstance& game, ecs::Snapshot world, const v1::Save& history);

}  // namespace holm::kernel
