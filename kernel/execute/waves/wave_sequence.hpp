// The waves of a tick, or of a frame. A run may be done ahead of its wave, in a batch, but its
// commands and events always apply at the end of that wave.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kernel/execute/runner.hpp"
#include "kernel/execute/waves/apply.hpp"
#include "kernel/execute/waves/batch_planner.hpp"
#include "kernel/schedule/plan.hpp"

namespace holm::kernel {

class WaveSequence {
 public:
  /// `bound` has a system for each member of the plan that runs.
  WaveSequence(const ecs::Plan& plan, std::span<const ecs::Wave> waves,
               std::span<BoundSystem* const> bound, Runner& runner);

  /// Runs the systems that are not `done`. It stops early, and returns false, if a build has failed
  /// its trial; `done` then has those that the plan of the earlier build is to leave out. The private
  /// copy may still lack what they wrote.
  bool run(std::set<std::string>& done);

 private:
  void add_constraints(const ecs::Plan& plan, std::span<BoundSystem* const> bound);
  /// Returns the position of the next wave.
  std::size_t run_wave(std::size_t first);
  void note_end(Job& job);
  /// The outputs of the runs before `end`.
  void apply(std::size_t end);
  PlannedRun& run_of(const BoundSystem& system) { return runs_[system.position]; }

  Runner& runner_;
  RunContext& context_;
  std::vector<PlannedRun> runs_;
  BatchPlanner planner_;
  std::map<std::size_t, PendingOutput> outputs_;  // By position.
  std::vector<const BoundSystem*> failed_trial_;
};

}  // namespace holm::kernel
