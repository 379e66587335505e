#include "kernel/execute/runner.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

Runner::Runner(RunContext context, std::size_t most_at_once, bool is_verifying)
    : context_(std::move(context)),
      most_at_once_(most_at_once),
      attempts_(context_, policy_, is_verifying) {}

void Runner::run_wave(std::span<Job> jobs) {
  if (!context_.instruments.checker) return complete(jobs);
  // Each right after its check, so that both see any stray write of the runs before.
  for (Job& job : jobs) {
    context_.instruments.checker->before({&job, 1});
    complete({&job, 1});
  }
}

void Runner::complete(std::span<Job> jobs) {
  std::size_t limit = most_at_once_;
  // After a stray write, which the next run must not see.
  bool audits_each = false;
  while (std::ranges::any_of(jobs, &Job::is_waiting)) {
    if (!ProcessPreparer::are_prepared(jobs)) {
      preparer_.prepare(jobs);
      continue;
    }
    const auto next =
        static_cast<std::size_t>(std::ranges::find_if(jobs, &Job::is_waiting) - jobs.begin());
    const bool was_parallel = limit > 1 && !audits_each && jobs.size() > 1;
    attempts_.attempt(jobs, next, audits_each ? 1 : jobs.size() - next, limit);
    audits_each |= std::ranges::any_of(jobs, &Job::is_void);
    if (attempts_.has_failures()) limit = 1;
    attempts_.roll_back_failures(jobs, false, was_parallel);
    for (Job& job : jobs) {
      if (job.state == Job::State::kAnswered) commit(job);
    }
    audit_reported_rows(jobs);
    for (Job& job : jobs) {
      if (job.state == Job::State::kFailed) isolator_.leave_out_failing_events(job);
    }
  }
}

void Runner::commit(Job& job) {
  for (std::size_t nth = 0; nth < job.last_finished; ++nth) {
    job.nth_system(nth).commit();
    job.nth_system(nth).had_output = false;
  }
  BoundSystem& system = job.nth_system(job.last_finished);
  system.had_output =
      job.output.needs_applying() || (!job.is_split && job.last_finished < job.followers.size());
  const bool loses_events = job.events && !job.events->left_out.empty();
  if (loses_events) {
    context_.host.console.report(absl::StrCat(system.name(), " at tick ", context_.state.tick,
                                              " goes on without the events that it fails on",
                                              policy_.count_lost_events(system, *job.events)),
                                 system.slot().plugin->name());
  }
  system.commit(job.events, job.output.written);
  job.state = Job::State::kCommitted;
  if (!loses_events) return;
  policy_.count_skip(system);
  if (system.unread_events() == 0) system.skips_in_a_row = 0;
}

// With nothing left to commit, every difference from the private copy is a stray write.
void Runner::audit_reported_rows(std::span<Job> jobs) {
  for (Job& job : jobs) {
    if (job.state == Job::State::kCommitted && !std::exchange(job.output.written, {}).empty())
      attempts_.undo_unreported_writes(job.nth_system(job.last_finished));
  }
}

const Job* Runner::run_transaction(std::span<Job> jobs) {
  if (context_.instruments.checker) context_.instruments.checker->before(jobs);
  while (true) {
    const auto skipped = std::ranges::find(jobs, Job::State::kSkipped, &Job::state);
    if (skipped != jobs.end()) return &*skipped;
    const auto next = std::ranges::find_if(jobs, &Job::is_waiting);
    if (next == jobs.end()) break;
    if (!ProcessPreparer::are_prepared(jobs)) {
      attempts_.roll_back_failures(jobs, true);
      preparer_.prepare(jobs);
      continue;
    }
    attempts_.attempt(jobs, static_cast<std::size_t>(next - jobs.begin()), 1, 1);
    const bool faulted = attempts_.has_failures() || next->is_void;
    const bool refused = !faulted && next->output.refusal;
    if (refused) next->reason = *next->output.refusal;
    attempts_.roll_back_failures(jobs, faulted || refused);
    if (refused) return &*next;
  }
  for (Job& job : jobs) commit(job);
  audit_reported_rows(jobs);
  return nullptr;
}

}  // namespace holm::kernel
