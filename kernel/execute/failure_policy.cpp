#include "kernel/execute/failure_policy.hpp"

#include <utility>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

void FailurePolicy::count_failure(Failure& failure, bool excused) {
  const std::string& plugin = failure.slot->plugin->name();
  if (failure.job == nullptr) {
    context_.host.console.report_fault(absl::StrCat(plugin, " ", failure.fault.cause,
                                                    " between runs, at tick ", context_.state.tick),
                                       plugin);
    return;
  }
  BoundSystem& system = *failure.system;
  Job& job = *failure.job;
  FailureCounts& failures = job.failures[&system];
  if (!excused) ++(failure.fault.missed_deadline ? failures.missed_deadlines : failures.crashes);
  // A last attempt goes alone, since it may leave a capsule, or be skipped.
  job.is_split |= failures.may_be_last_attempt();
  if (job.is_probe) return;
  const std::string message =
      absl::StrCat(system.name(), " at tick ", context_.state.tick, " ", failure.fault.cause,
                   context_.state.world.has_rollback() ? "; rolled back"
                                                       : "; its writes stay (rollback is off)");
  // A new process lacks the state that a save hook was to give.
  if (!failures.are_final() && system.declaration().trigger != ecs::Trigger::kSave) {
    context_.host.console.report_fault(message + ", trying again", plugin);
    return;
  }
  // A build on trial loses no event, since the earlier one may handle them all.
  if (&system == job.system && !job.events && system.unread_events() > 0 &&
      !system.slot().is_on_trial) {
    job.state = Job::State::kFailed;
    job.reason = message;
  } else {
    skip(job, system, message, /*is_own_fault=*/true);
  }
  if (failure.capsule)
    context_.instruments.crash_recorder->write(*std::move(failure.capsule), system);
}

void FailurePolicy::skip(Job& job, BoundSystem& system, const std::string& message,
                         bool is_own_fault) {
  PluginSlot& slot = system.slot();
  const std::string cause = message.substr(0, message.rfind("; rolled back"));
  std::string report = message;
  if (&system == job.system) {
    job.state = Job::State::kSkipped;
    job.reason = ecs::is_hook(system.declaration().trigger) ? cause : message;
  }
  if (slot.is_on_trial && slot.trial_failure.empty()) slot.trial_failure = cause;
  // The earlier build does a run of the plan in its place.
  const bool is_repeated =
      slot.is_on_trial && &system == job.system && ecs::is_planned(system.declaration().trigger);
  if (!is_repeated) report += ", and the run is skipped";
  if (&system == job.system && job.events && job.events->size() == 0) {
    report += count_lost_events(system, *job.events);
    system.pass(*job.events);
  }
  is_own_fault ? context_.host.console.report_fault(report, slot.plugin->name())
               : context_.host.console.report(report, slot.plugin->name());
  if (!is_repeated) count_skip(system);
}

void FailurePolicy::count_skip(BoundSystem& system) {
  losses.has_given_up = true;
  ++system.slot().skipped_runs;
  // A plugin that cannot save can still play.
  if (system.declaration().trigger != ecs::Trigger::kSave &&
      ++system.skips_in_a_row >= kSkipsToQuarantine)
    quarantine(system.slot());
}

void FailurePolicy::quarantine(PluginSlot& slot) {
  slot.plugin->quarantine();
  report_quarantines();
}

void FailurePolicy::report_quarantines() {
  for (PluginSlot& slot : context_.slots) {
    if (std::exchange(slot.quarantine_is_reported, slot.is_quarantined()) || !slot.is_quarantined())
      continue;
    losses.has_given_up = true;
    const std::string& name = slot.plugin->name();
    context_.host.console.report(
        absl::StrCat(
            name,
            " is quarantined: its data stays, and its systems do not run until `holm restart ",
            name, "`, or a new build"),
        name);
  }
}

std::string FailurePolicy::count_lost_events(const BoundSystem& system,
                                             const ecs::EventBatch& events) {
  const std::size_t lost = events.left_out.size();
  losses.events += lost;
  std::string text = absl::StrCat("; ", lost, lost == 1 ? " event is" : " events are", " lost:");
  for (const std::uint64_t position : events.left_out)
    absl::StrAppend(&text, lost == 1 ? " " : "\n    ", system.describe_event(position));
  return text;
}

}  // namespace holm::kernel
