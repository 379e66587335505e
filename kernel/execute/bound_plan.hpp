// A plan tied to a game's plugins: it runs the waves and the hooks.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "holm/v1/files.pb.h"
#include "kernel/execute/state_transitions.hpp"
#include "kernel/execute/waves/transaction_runner.hpp"
#include "kernel/execute/waves/wave_sequence.hpp"
#include "kernel/schedule/plan.hpp"
#include "kernel/schedule/start_hooks.hpp"

namespace holm::kernel {

class BoundPlan {
 public:
  /// The plan's systems are those that the slots declared, in order.
  BoundPlan(const ecs::Plan& plan, Runner& runner);

  /// Those that this world has not had yet, up to the first that fails for good.
  absl::Status run_start_hooks();

  enum class Part { kTick, kFrame };
  /// Enters the states first. See WaveSequence::run.
  bool run(Part part, std::set<std::string>& done) {
    states_->run([this](BoundSystem& system) { run_hook(system).IgnoreError(); });
    return (part == Part::kTick ? tick_ : frame_)->run(done);
  }
  /// The reset, unload or dispose hooks of one plugin.
  void run_hooks(PluginSlot& slot, ecs::Trigger trigger);

  /// Brings the slot's saved state up to date.
  absl::Status run_save_hook(PluginSlot& slot);
  /// The states of plugins and systems.
  void save_to(v1::Save& save) const;
  void load_from(const v1::Save& save, const ecs::Composition& composition);
  /// Forgets every run and every saved state, lets each plugin do the same, and lifts quarantines.
  void reset();
  /// After load_from(), for a world that was loaded into a running game: has each plugin forget the
  /// last world and take its saved state.
  absl::Status bring_plugins_to_loaded_world();

 private:
  void bind_asks(const ecs::Plan& plan, const std::vector<BoundSystem*>& bound);
  /// Returns the state that a save hook gives.
  absl::StatusOr<std::string> run_hook(BoundSystem& hook);
  void follow_renames();

  GameState& state_;
  PluginSlots& slots_;
  Console& console_;
  Runner& runner_;
  std::deque<BoundSystem> systems_;
  struct StartHook {
    BoundSystem* system;
    /// Its own, and that of any hook that it replaces.
    std::vector<std::string> keys;
  };
  std::vector<StartHook> start_;
  std::optional<StateTransitions> states_;
  std::optional<WaveSequence> tick_;
  std::optional<WaveSequence> frame_;
  /// From the loaded save or from before a swap, and the start hooks that have run since. What is
  /// about plugins that the game lacks goes into the next save as it is.
  ecs::RunCounts loaded_runs_;
  std::map<std::string, std::string> loaded_states_;
};

}  // namespace holm::kernel
