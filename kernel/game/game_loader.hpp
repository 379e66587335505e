// Loads a save into a running game, all or nothing; see Post.Load.
//
// The save is first restored and migrated in a world of its own. The game's world so keeps its type
// ids and its segments, and the plugins can keep their processes.
#pragma once

#include "kernel/game/posts.hpp"
#include "kernel/game/settings_store.hpp"
#include "kernel/swap/swapper.hpp"

namespace holm::kernel {

/// Fills in the post's `content` or its `reason`.
void read_file_of(v1::Post::Load& load, GameFolder& folder);

class GameLoader {
 public:
  GameLoader(GameInstance& game, PostReader& posts, SettingsStore& settings, Swapper& swapper)
      : game_(game), posts_(posts), settings_(settings), swapper_(swapper) {}

  /// After an error the game goes on as it was. A recording has the posts that wait in the save.
  absl::Status load(const v1::Post::Load& load, bool is_replaying);

 private:
  struct SavedGame {
    ecs::Snapshot world;
    v1::Save history;
    /// The types whose layouts were different.
    std::vector<std::string> migrated = {};
  };

  absl::StatusOr<SavedGame> migrate(v1::Save save);
  absl::Status migrate_states(v1::Save& save);
  [[nodiscard]] absl::StatusOr<ecs::Registry> types_for(const ecs::Snapshot& world) const;
  absl::Status try_out(SavedGame saved, bool is_replaying);
  absl::Status replace_world(ecs::Registry types, SavedGame& saved);

  GameInstance& game_;
  PostReader& posts_;
  SettingsStore& settings_;
  Swapper& swapper_;
};

}  // namespace holm::kernel
