// Getting a process ready: waiting for it, and the hooks that come before any other run.
#pragma once

#include <span>

#include "kernel/execute/attempt_runner.hpp"

namespace holm::kernel {

class ProcessPreparer {
 public:
  ProcessPreparer(RunContext& context, FailurePolicy& policy, AttemptRunner& attempts)
      : context_(context), policy_(policy), attempts_(attempts) {}

  /// Waits for a process, and runs its `create` and `load` hooks. False if the plugin is
  /// quarantined.
  bool prepare(PluginSlot& slot);
  /// All the plugins that the waiting jobs need. It skips the jobs that can never run.
  void prepare(std::span<Job> jobs);
  [[nodiscard]] static bool are_prepared(std::span<const Job> jobs);
  /// Prepares the plugins that have restarted by themselves, though no run has needed them yet.
  void prepare_restarted();
  /// Launches a spare process, if one is due. Returns when the next is.
  Instant launch_spare();
  /// Runs a migrate hook, in a process that need not be prepared. False if it was skipped.
  bool migrate(Job& job);

 private:
  bool await_process(PluginSlot& slot);
  bool run_hook(Job& job);

  RunContext& context_;
  FailurePolicy& policy_;
  AttemptRunner& attempts_;
  Instant next_spare_;
};

}  // namespace holm::kernel
