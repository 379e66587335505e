// From a spec to a game that is ready for its first frame.
#pragma once

#include <functional>
#include <optional>

#include "kernel/files/recording.hpp"
#include "kernel/game/posts.hpp"
#include "kernel/game/settings_store.hpp"
#include "kernel/swap/pending_build.hpp"

namespace holm::kernel {

class Launcher {
 public:
  /// It opens the spec's recording as `replay`.
  Launcher(GameInstance& game, PostReader& posts, SettingsStore& settings,
           std::optional<Replay>& replay)
      : game_(game), posts_(posts), settings_(settings), replay_(replay) {}

  /// Starts the plugins, makes the plan, spawns the scene or loads the save, and runs the hooks. An
  /// error has one fault on each line; it is kCancelled if a stop was requested first.
  /// `instrument` is called before the first run.
  absl::Status launch(const std::function<void(Runner&)>& instrument);

  /// The game's, or those that are on their way to it.
  PluginSlots& slots() { return build_ ? build_->new_slots : game_.slots; }

 private:
  absl::Status open_files(std::optional<v1::Save>& save);
  absl::Status begin_world(ecs::Registry registry, std::optional<v1::Save> save);
  absl::StatusOr<std::string> save_path();
  [[nodiscard]] absl::Status cannot_load(const absl::Status& status);

  GameInstance& game_;
  PostReader& posts_;
  SettingsStore& settings_;
  std::optional<Replay>& replay_;
  std::optional<PendingBuild> build_;
};

}  // namespace holm::kernel
