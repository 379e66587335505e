// What follows from failures: another attempt, a skipped run, or a quarantine. It reports each.
#pragma once

#include <string>

#include "kernel/execute/calls/dispatcher.hpp"

namespace holm::kernel {

class FailurePolicy {
 public:
  /// A plugin is quarantined when one of its systems is skipped this often in a row.
  static constexpr int kSkipsToQuarantine = 3;
  /// A run is skipped once this many faults have held it up, whoever was to blame.
  static constexpr int kMostRepeats = 20;

  struct Losses {
    /// Whether a run was ever skipped, or a plugin quarantined.
    bool has_given_up = false;
    std::uint64_t events = 0;
  };

  explicit FailurePolicy(RunContext& context) : context_(context) {}

  /// After the rollback. One that is `excused` may be another plugin's doing, and does not count.
  void count_failure(Failure& failure, bool excused);
  /// If the system was only asked, the job goes on without its answer.
  void skip(Job& job, BoundSystem& system, const std::string& message, bool is_own_fault);
  void count_skip(BoundSystem& system);
  /// Counts those that were left out, and returns the end of a report that names them.
  std::string count_lost_events(const BoundSystem& system, const ecs::EventBatch& events);

  void quarantine(PluginSlot& slot);
  /// Also those of plugins that could not start.
  void report_quarantines();

  Losses losses;

 private:
  RunContext& context_;
};

}  // namespace holm::kernel
