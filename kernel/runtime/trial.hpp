// What a swap keeps, from its takeover until its first tick has committed, so that it can be taken
// back.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "holm/v1/files.pb.h"
#include "kernel/control/control.hpp"
#include "kernel/runtime/audition.hpp"
#include "kernel/runtime/runner.hpp"
#include "kernel/world/snapshot.hpp"

namespace holm::kernel {

struct Trial {
  // The game as it was.
  Lineup lineup;
  Seats retired;
  ecs::World::FormerTypes types;
  std::optional<ecs::Snapshot> world;
  /// All of a save but the world.
  v1::Save history;
  Runner::Record record;

  /// The packages whose failure takes the swap back.
  std::set<std::string> on_trial;
  std::vector<std::string> newcomers;
  ecs::TypeSet changed;
  bool is_reversible = true;  ///< See Migration.
  /// Those that were applied since, and that the old types can read.
  std::vector<v1::Post> posts;

  /// Of the spec, so that the same request again does not end the trial.
  std::size_t digest = 0;
  v1::SwapReply report;
  /// Null once it has been called, which a game that stands still does before the trial ends.
  Reply<v1::SwapReply> reply;
};

}  // namespace holm::kernel
