// A plan tied to a game's plugins: it runs the waves and the hooks.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "holm/v1/files.pb.h"
#include "kernel/execute/transaction_runner.hpp"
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
  /// Runs the systems that are not `done`. It stops early, and returns false, if a build has failed
  /// its trial; `done` then has those that the plan of the earlier build is to leave out.
  bool run(Part part, std::set<std::string>& done);
  [[nodiscard]] bool has_failed_trial() const;
  /// The reset or dispose hooks of one plugin.
  void run_hooks(PluginSlot& slot, ecs::Trigger trigger);

  /// Brings the slot's saved state up to date.
  absl::Status run_save_hook(PluginSlot& slot);
  /// The states of plugins and systems.
  void save_to(v1::Save& save) const;
  void load_from(const v1::Save& save, const ecs::Composition& composition);
  /// Forgets every run and every saved state, lets each plugin do the same, and lifts quarantines.
  void reset();

 private:
  using Wave = std::vector<BoundSystem*>;
  void bind_asks(const ecs::Plan& plan, const std::vector<BoundSystem*>& bound);
  std::vector<Job> run(const Wave& wave, const std::set<std::string>& done = {});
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
  std::vector<Wave> tick_;
  std::vector<Wave> frame_;
  /// From the loaded save or from before a swap, and the start hooks that have run since. What is
  /// about plugins that the game lacks goes into the next save as it is.
  ecs::RunCounts loaded_runs_;
  std::map<std::string, std::string> loaded_states_;
};

}  // namespace holm::kernel
