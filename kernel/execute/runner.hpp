// Takes a group of runs from the first call to the commit, through whatever fails on the way.
//
// In a wave, the runs that a failure has not touched are committed, and the rest then go one at a
// time, so that a further fault has only one possible cause. In a transaction nothing is committed
// before the last call, and any fault starts it over.
#pragma once

#include <span>

#include "kernel/execute/event_isolator.hpp"

namespace holm::kernel {

class Runner {
 public:
  /// At most `most_at_once` runs go side by side.
  Runner(RunContext context, std::size_t most_at_once, bool is_verifying);

  /// Leaves each job committed or skipped. Its commands are still to be applied.
  void run_wave(std::span<Job> jobs);
  /// Commits all the jobs, and returns null; or else none, and returns the one that refused or was
  /// skipped.
  const Job* run_transaction(std::span<Job> jobs);

  RunContext& context() { return context_; }
  FailurePolicy& policy() { return policy_; }
  AttemptRunner& attempts() { return attempts_; }
  ProcessPreparer& preparer() { return preparer_; }

 private:
  void complete(std::span<Job> jobs);
  void commit(Job& job);
  void audit_reported_rows(std::span<Job> jobs);

  RunContext context_;
  std::size_t most_at_once_;
  FailurePolicy policy_{context_};
  AttemptRunner attempts_;
  ProcessPreparer preparer_{context_, policy_, attempts_};
  EventIsolator isolator_{context_, policy_, attempts_, preparer_};
};

}  // namespace holm::kernel
