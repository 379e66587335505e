// The time in which a process must answer. It moves on for as long as a debugger is there, or the
// process is kept from running.
#pragma once

#include <chrono>

#include "kernel/os/process/active_time.hpp"
#include "kernel/os/process/process_group.hpp"
#include "kernel/transport/server.hpp"

namespace holm::kernel {

/// The time that a call may take, and what is left of it.
struct TimeBudget {
  explicit TimeBudget(std::chrono::nanoseconds time = {}) : whole(time), left(time) {}

  std::chrono::nanoseconds whole;
  std::chrono::nanoseconds left;
  /// Has passed since the last check, which is yet to tell how much of it counts.
  std::chrono::nanoseconds unchecked{};
};

class Deadline {
 public:
  /// How often a process that owes an answer is checked, for a debugger and for its use of time.
  static constexpr std::chrono::milliseconds kTimeBetweenChecks{100};

  void set(Instant now, TimeBudget budget);
  /// With the whole of its budget again, if it is set.
  void renew(Instant now);
  void clear();

  [[nodiscard]] Instant next_check() const { return next_check_; }
  /// From next_check() on: whether the time is up. With no process, it never is.
  bool check(Instant now, const os::ProcessGroup* process, bool is_debugged);
  /// Whether the last check found a debugger.
  [[nodiscard]] bool is_held() const { return is_held_; }
  [[nodiscard]] TimeBudget time_left(Instant now) const;

 private:
  TimeBudget budget_;
  os::ActiveTime active_time_;
  Instant last_check_;
  Instant next_check_ = Instant::max();
  bool is_held_ = false;
};

}  // namespace holm::kernel
