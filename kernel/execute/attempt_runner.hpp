// One attempt at some runs, and the rollback after it.
//
// When no call is in flight, everything that a failed plugin could write is rolled back, with the
// runs that touched it. Nothing here commits.
#pragma once

#include <set>
#include <span>
#include <string>

#include "kernel/execute/failure_policy.hpp"
#include "kernel/world/write_audit.hpp"

namespace holm::kernel {

class AttemptRunner {
 public:
  /// With `is_verifying`, every stray write is found, and counts as a finding.
  AttemptRunner(RunContext& context, FailurePolicy& policy, bool is_verifying);

  /// Dispatches `count` of the jobs from `first` on, at most `limit` at a time, and undoes their
  /// stray writes. Their plugins are prepared.
  void attempt(std::span<Job> jobs, std::size_t first, std::size_t count, std::size_t limit);
  [[nodiscard]] bool has_failures() const { return !dispatcher_.failures.empty(); }
  /// Leaves the jobs that it undoes waiting, and passes the failures on to the policy.
  void roll_back_failures(std::span<Job> jobs, bool undo_all = false, bool was_parallel = false);

  /// After the commit of a run that said which rows it wrote.
  void undo_unreported_writes(const BoundSystem& system);

  /// With no run due: waits for something to happen, at most until `deadline`, and deals with
  /// plugins that have died or are starting.
  void poll(Instant deadline);
  /// With no run due: ends a plugin's process for a cause that the caller has found.
  void fail(PluginSlot& slot, std::string cause);

  /// Reports, once, what is wrong with a system that has not failed.
  void report_finding(const std::string& systems, const std::string& finding);
  [[nodiscard]] bool has_findings() const { return is_verifying_ && !findings_.empty(); }

  Dispatcher& dispatcher() { return dispatcher_; }

 private:
  void undo_stray_writes(std::span<Job> dispatched, std::span<const Job> group);
  [[nodiscard]] ecs::TypeSet writable_by(const Failure& failure) const;

  RunContext& context_;
  FailurePolicy& policy_;
  bool is_verifying_;
  Dispatcher dispatcher_;
  ecs::WriteAudit audit_;
  std::set<std::string> findings_;
};

}  // namespace holm::kernel
