#include "kernel/execute/process_preparer.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

// False if it is quarantined.
bool ProcessPreparer::await_process(PluginSlot& slot) {
  while (slot.plugin->state() != Plugin::State::kReady && !slot.is_quarantined()) {
    if (slot.plugin->state() == Plugin::State::kDown) {
      slot.plugin->start();
      attempts_.poll(Instant());
    } else if (slot.plugin->is_held() && context_.while_held()) {
      policy_.quarantine(slot);
    } else {
      attempts_.poll(Instant::max());
    }
  }
  return !slot.is_quarantined();
}

// One attempt.
bool ProcessPreparer::run_hook(Job& job) {
  job.state = Job::State::kWaiting;
  attempts_.attempt({&job, 1}, 0, 1, 1);
  attempts_.roll_back_failures({&job, 1});
  if (job.state != Job::State::kAnswered) return false;
  if (job.output.steering)
    *context_.state.steering.emplace_back().mutable_posts() = job.output.steering->posts();
  return true;
}

bool ProcessPreparer::prepare(PluginSlot& slot) {
  // One job throughout, so that failures add up from one process to the next.
  Job job{};
  while (!slot.is_prepared() && await_process(slot)) {
    const bool all_ran = std::ranges::all_of(slot.preparing_hooks(), [&](BoundSystem* hook) {
      job.system = hook;
      job.random = hook->random();
      return run_hook(job) && slot.plugin->state() == Plugin::State::kReady;
    });
    slot.plugin->progress.is_prepared = all_ran;
    if (!all_ran &&
        (job.state == Job::State::kSkipped || ++job.repeats > FailurePolicy::kMostRepeats))
      policy_.quarantine(slot);
  }
  policy_.report_quarantines();
  return slot.is_prepared();
}

void ProcessPreparer::prepare_restarted() {
  for (PluginSlot& slot : context_.slots) {
    if (slot.plugin->state() == Plugin::State::kReady && !slot.is_prepared()) prepare(slot);
  }
}

Instant ProcessPreparer::launch_spare() {
  // So that they do not take the processor from the game all at once.
  constexpr std::chrono::milliseconds kTimeBetweenSpares{30};
  const Instant now = std::chrono::steady_clock::now();
  Instant due = Instant::max();
  for (PluginSlot& slot : context_.slots) {
    ProcessSource& source = slot.plugin->source();
    if (!slot.is_prepared()) continue;
    if (std::max(source.spare_due(), next_spare_) <= now) {
      source.launch_spare();
      next_spare_ = now + kTimeBetweenSpares;
    }
    due = std::min(due, source.spare_due());
  }
  return std::max(due, next_spare_);
}

bool ProcessPreparer::migrate(Job& job) {
  PluginSlot& slot = job.system->slot();
  job.reason = slot.plugin->name() + " keeps failing";
  while (job.state != Job::State::kSkipped && ++job.repeats <= FailurePolicy::kMostRepeats &&
         await_process(slot)) {
    if (run_hook(job)) return true;
  }
  return false;
}

// A quarantined plugin that is only asked needs no process: the answer is that there is none.
bool ProcessPreparer::are_prepared(std::span<const Job> jobs) {
  return std::ranges::all_of(jobs, [](const Job& job) {
    return !job.is_waiting() || (job.system->slot().is_prepared() &&
                                 std::ranges::all_of(job.system->slots, [](const PluginSlot* slot) {
                                   return slot->is_prepared() || slot->is_quarantined();
                                 }));
  });
}

void ProcessPreparer::prepare(std::span<Job> jobs) {
  // Only the run that is next in line can be said to make no progress.
  const auto next = std::ranges::find_if(jobs, &Job::is_waiting);
  if (next != jobs.end()) ++next->repeats;
  for (Job& job : jobs) {
    if (!job.is_waiting()) continue;
    PluginSlot& own = job.system->slot();
    if (own.is_quarantined()) {
      job.state = Job::State::kSkipped;
      job.reason = own.plugin->name() + " is quarantined";
    } else if (job.repeats > FailurePolicy::kMostRepeats) {
      policy_.skip(
          job, *job.system,
          absl::StrCat(job.system->name(), " at tick ", context_.state.tick, " was held up by ",
                       FailurePolicy::kMostRepeats, " faults in a row"),
          /*is_own_fault=*/false);
    } else {
      for (PluginSlot* slot : job.system->slots) prepare(*slot);
    }
  }
}

}  // namespace holm::kernel
