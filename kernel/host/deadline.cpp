#include "kernel/host/deadline.hpp"

#include <algorithm>
#include <utility>

namespace holm::kernel {

void Deadline::set(Instant now, TimeBudget budget) {
  budget_ = budget;
  last_check_ = now - budget.unchecked;
  next_check_ =
      last_check_ + std::clamp<std::chrono::nanoseconds>(budget.left, {}, kTimeBetweenChecks);
}

void Deadline::renew(Instant now) {
  if (next_check_ != Instant::max()) set(now, TimeBudget(budget_.whole));
}

void Deadline::clear() {
  next_check_ = Instant::max();
  is_held_ = false;
}

bool Deadline::check(Instant now, const os::ProcessGroup* process, bool is_debugged) {
  // Checks do not come closer than the clock by which Linux counts processor time can tell.
  constexpr std::chrono::milliseconds kLeastBetweenChecks{10};
  // A debugger that has just left may have used up all the time since the last check.
  const bool was_held = std::exchange(is_held_, is_debugged);
  if (is_held_ || was_held || process == nullptr) {
    renew(now);
    return false;
  }
  // If the check is late, the kernel was suspended or kept waiting, and the plugin may have been
  // too.
  const auto elapsed = std::min(now, next_check_ + kLeastBetweenChecks) - last_check_;
  budget_.left -= active_time_.share_of(elapsed, process->pid(), process->client());
  budget_.unchecked = {};
  set(now, budget_);
  next_check_ = std::max(next_check_, now + kLeastBetweenChecks);
  return budget_.left.count() <= 0;
}

TimeBudget Deadline::time_left(Instant now) const {
  TimeBudget left = budget_;
  if (left.left.count() > 0) left.unchecked = now - last_check_;
  return left;
}

}  // namespace holm::kernel
