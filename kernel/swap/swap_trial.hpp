// One swap, from its takeover until its first tick has committed. It keeps the game as it was, with
// its processes, so that the swap can be rolled back.
#pragma once

#include <optional>
#include <vector>

#include "kernel/swap/fallbacks.hpp"
#include "kernel/swap/handover.hpp"
#include "kernel/swap/migration.hpp"

namespace holm::kernel {

/// The game before a swap.
struct SwapCheckpoint {
  std::optional<GameConfig> config;
  /// All of a save but the world.
  v1::Save history;
  FailurePolicy::Losses losses;
  ecs::World::FormerTypes types;
  std::optional<ecs::Snapshot> world;
};

class SwapTrial {
 public:
  /// Gives the game the build's processes, types and plan. `migration` is prepared for those.
  SwapTrial(GameInstance& game, PendingBuild& build, Migration& migration);

  /// Runs the hooks of the new processes.
  absl::Status start(Migration& migration);
  /// Why it has failed, if it has.
  [[nodiscard]] absl::Status status() const;
  /// Notes the posts that roll_back() would undo.
  void note_posts(const v1::PlayedFrame& frame, const std::vector<PostResult>& results);

  /// Ends the former processes, and returns what it takes to go back without them.
  Fallback confirm();
  /// Returns the posts that are to be applied again.
  std::vector<v1::Post> roll_back();

  [[nodiscard]] const std::set<std::string>& packages() const { return handover_.on_trial; }
  [[nodiscard]] bool changes_layouts() const { return !changed_.empty(); }
  v1::SwapReply& report() { return handover_.report; }

 private:
  GameInstance& game_;
  SwapCheckpoint checkpoint_;
  Handover handover_;
  ecs::TypeSet changed_;
  bool is_reversible_;           // See Migration.
  std::vector<v1::Post> posts_;  // Those that were applied since, and that the old types can read.
};

}  // namespace holm::kernel
