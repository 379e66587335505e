// A run that has failed for good, and had events: which of them it fails on.
#include "absl/strings/str_cat.h"
#include "kernel/runtime/runner.hpp"

namespace holm::kernel {

// Leaves the job waiting with fewer events, or skipped.
void Runner::leave_out_failing_events(Job& job) {
  BoundSystem& system = *job.system;
  ecs::EventSearch search({.events = system.unread_events(),
                           .runs_without_events = system.runs_without_events(),
                           .failed_last_time = system.skips_in_a_row > 0});
  std::optional<bool> succeeded;
  // Without rollback, what a try writes would stay.
  while (search.next() != nullptr && state_.world.has_rollback()) {
    succeeded = succeeds_with(job, *search.next());
    if (!succeeded) break;
    search.note(*succeeded);
  }
  // So that the plugin's own variables have seen nothing of the tries.
  if (succeeded == true && !system.seat().plugin->is_debugged()) system.seat().plugin->pardon();

  job.events = search.next() == nullptr ? search.result() : std::nullopt;
  const std::string message = std::exchange(job.reason, {});
  if (!job.events || (job.events->size() == 0 && !system.runs_without_events()))
    return skip(job, system, message, /*is_own_fault=*/true);
  host_.console.report_fault(message + ", trying again with fewer events",
                             system.seat().plugin->name());
  job.failures.erase(&system);
  job.repeats = 0;
  job.rehearsal.reset();
  job.state = Job::State::kWaiting;
}

std::optional<bool> Runner::succeeds_with(const Job& job, const ecs::EventBatch& events) {
  Job probe{.system = job.system,
            .lane = job.lane,
            .random = job.random,
            .failures = job.failures,
            .events = events,
            .is_probe = true};
  Failures& failures = probe.failures[job.system] = {};
  for (int attempt = 0; attempt < kMostRepeats; ++attempt) {
    for (Seat* seat : job.system->seats) prepare(*seat);
    if (job.system->seat().is_quarantined()) break;
    if (!are_prepared({&probe, 1})) continue;
    fly({&probe, 1}, 0, 1, 1);
    const bool has_answered = probe.state == Job::State::kAnswered && !probe.is_void;
    reckon({&probe, 1}, /*undo_all=*/true);
    if (has_answered || failures.crashes + failures.missed_deadlines > 0) return has_answered;
  }
  return std::nullopt;
}

// Counts them, and returns the end of a report that names them.
std::string Runner::lose(const BoundSystem& system, const ecs::EventBatch& events) {
  const std::size_t lost = events.left_out.size();
  record.lost_events += lost;
  std::string text = absl::StrCat("; ", lost, lost == 1 ? " event is" : " events are", " lost:");
  for (const std::uint64_t position : events.left_out)
    absl::StrAppend(&text, lost == 1 ? " " : "\n    ", system.describe_event(position));
  return text;
}

}  // namespace holm::kernel
