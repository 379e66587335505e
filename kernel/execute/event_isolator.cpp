#include "kernel/execute/event_isolator.hpp"

#include <utility>

namespace holm::kernel {

void EventIsolator::leave_out_failing_events(Job& job) {
  BoundSystem& system = *job.system;
  ecs::EventSearch search({.events = system.unread_events(),
                           .runs_without_events = system.runs_without_events(),
                           .failed_last_time = system.skips_in_a_row > 0});
  std::optional<bool> succeeded;
  // Without rollback, what a try writes would stay.
  while (search.next() != nullptr && context_.state.world.has_rollback()) {
    succeeded = succeeds_with(job, *search.next());
    if (!succeeded) break;
    search.note(*succeeded);
  }
  // So that the plugin's own variables have seen nothing of the tries.
  if (succeeded == true && !system.slot().plugin->is_debugged()) system.slot().plugin->restart();

  job.events = search.next() == nullptr ? search.result() : std::nullopt;
  const std::string message = std::exchange(job.reason, {});
  if (!job.events || (job.events->size() == 0 && !system.runs_without_events()))
    return policy_.skip(job, system, message, /*is_own_fault=*/true);
  context_.host.console.report_fault(message + ", trying again with fewer events",
                                     system.slot().plugin->name());
  job.failures.erase(&system);
  job.repeats = 0;
  job.expected_digest.reset();
  job.state = Job::State::kWaiting;
}

std::optional<bool> EventIsolator::succeeds_with(const Job& job, const ecs::EventBatch& events) {
  Job probe{.system = job.system,
            .lane = job.lane,
            .random = job.random,
            .failures = job.failures,
            .events = events,
            .is_probe = true};
  FailureCounts& failures = probe.failures[job.system] = {};
  for (int attempt = 0; attempt < FailurePolicy::kMostRepeats; ++attempt) {
    for (PluginSlot* slot : job.system->slots) preparer_.prepare(*slot);
    if (job.system->slot().is_quarantined()) break;
    if (!ProcessPreparer::are_prepared({&probe, 1})) continue;
    attempts_.attempt({&probe, 1}, 0, 1, 1);
    const bool has_answered = probe.state == Job::State::kAnswered && !probe.is_void;
    attempts_.roll_back_failures({&probe, 1}, /*undo_all=*/true);
    if (has_answered || failures.crashes + failures.missed_deadlines > 0) return has_answered;
  }
  return std::nullopt;
}

}  // namespace holm::kernel
