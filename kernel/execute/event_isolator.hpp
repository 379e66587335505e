// For a run that has failed for good, and had events: finds out which of them it fails on.
#pragma once

#include <optional>

#include "kernel/execute/process_preparer.hpp"

namespace holm::kernel {

class EventIsolator {
 public:
  EventIsolator(RunContext& context, FailurePolicy& policy, AttemptRunner& attempts,
                ProcessPreparer& preparer)
      : context_(context), policy_(policy), attempts_(attempts), preparer_(preparer) {}

  /// Leaves the job waiting with fewer events, or skipped.
  void leave_out_failing_events(Job& job);

 private:
  /// Nothing if it cannot be found out.
  std::optional<bool> succeeds_with(const Job& job, const ecs::EventBatch& events);

  RunContext& context_;
  FailurePolicy& policy_;
  AttemptRunner& attempts_;
  ProcessPreparer& preparer_;
};

}  // namespace holm::kernel
