// Getting a process ready: waiting for it, and the hooks that come before any other run.
#include <algorithm>

#include "kernel/runtime/runner.hpp"

namespace holm::kernel {

// False if it is quarantined.
bool Runner::await_process(Seat& seat) {
  while (seat.plugin->state() != Plugin::State::kReady && !seat.is_quarantined()) {
    if (seat.plugin->state() == Plugin::State::kDown) {
      seat.plugin->start();
      tend(Instant());
    } else if (seat.plugin->is_held() && settings_.while_held()) {
      quarantine(seat);
    } else {
      tend(Instant::max());
    }
  }
  return !seat.is_quarantined();
}

// One attempt.
bool Runner::run_hook(Job& job) {
  job.state = Job::State::kWaiting;
  fly({&job, 1}, 0, 1, 1);
  reckon({&job, 1});
  if (job.state != Job::State::kAnswered) return false;
  if (job.output.steering)
    *state_.steering.emplace_back().mutable_posts() = job.output.steering->posts();
  return true;
}

bool Runner::prepare(Seat& seat) {
  // One job throughout, so that failures add up from one process to the next.
  Job job{};
  while (!seat.is_prepared() && await_process(seat)) {
    const bool all_ran = std::ranges::all_of(seat.preparing_hooks(), [&](BoundSystem* hook) {
      job.system = hook;
      job.random = hook->random();
      return run_hook(job) && seat.plugin->state() == Plugin::State::kReady;
    });
    seat.plugin->progress.is_prepared = all_ran;
    if (!all_ran && (job.state == Job::State::kSkipped || ++job.repeats > kMostRepeats))
      quarantine(seat);
  }
  note_quarantines();
  return seat.is_prepared();
}

void Runner::prepare_restarted() {
  for (Seat& seat : seats_) {
    if (seat.plugin->state() == Plugin::State::kReady && !seat.is_prepared()) prepare(seat);
  }
}

bool Runner::migrate(Job& job) {
  Seat& seat = job.system->seat();
  job.reason = seat.plugin->name() + " keeps failing";
  while (job.state != Job::State::kSkipped && ++job.repeats <= kMostRepeats &&
         await_process(seat)) {
    if (run_hook(job)) return true;
  }
  return false;
}

}  // namespace holm::kernel
