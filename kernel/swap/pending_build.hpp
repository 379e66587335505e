// From a spec to a config: it starts the plugins that need a process, shakes hands with them, and
// makes the plan. It never waits and never touches a world, so a game can go on beside it.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/execute/calls/plugin_slot.hpp"
#include "kernel/execute/game_instance.hpp"
#include "kernel/swap/declarations.hpp"

namespace holm::kernel {

class PendingBuild {
 public:
  /// What a game has now; for one that is starting, no slot and no config. It stays as it is for as
  /// long as the build is advanced.
  struct Present {
    /// Each keeps its process unless the spec or the new types rule that out.
    const PluginSlots& slots;
    /// Each keeps its id.
    const ecs::Registry& types;
    /// Its scenes stay if the spec has none.
    const std::optional<GameConfig>& config;
    /// What those scenes have values of.
    const ecs::Registry& scene_types;
    std::uint32_t tick_rate;
    /// The spec that it began with.
    const v1::GameSpec& first;
  };

  PendingBuild(v1::GameSpec spec, Host& host, Present present);

  /// Acts on what has happened, and says whether the results are there. An error has one fault on
  /// each line.
  absl::StatusOr<bool> advance();
  /// When advance() must be called even if nothing happens.
  [[nodiscard]] Instant next_deadline() const;

  /// Advances it until it is ready, for a game that has nothing else to do.
  absl::Status await(const WhileHeld& while_held);

  /// Whether a slot of the game is replaced or left out, once the results are there.
  [[nodiscard]] bool retires(const PluginSlot& slot) const;

  /// Those with a new process.
  PluginSlots new_slots;
  std::optional<ecs::Registry> registry;
  /// None if the spec asks only for declarations.
  std::optional<GameConfig> config;

 private:
  absl::Status start_plugins();
  absl::Status poll();
  absl::Status welcome();
  absl::Status renew(const PluginSlot& slot);
  [[nodiscard]] bool is_outdated(const PluginSlot& slot, const v1::Welcome& welcome) const;
  absl::Status renew_those_with_other_access(const ecs::Plan& plan);
  absl::Status compile_scenes();
  [[nodiscard]] std::vector<const Plugin*> plugins() const;

  v1::GameSpec spec_;
  Host& host_;
  Present present_;
  bool keeps_scenes_;
  std::vector<v1::SceneInfo> scene_infos_;
  bool has_started_ = false;
  std::vector<GameConfig::Member> members_;
};

}  // namespace holm::kernel
