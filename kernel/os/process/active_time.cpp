#include "kernel/os/process/active_time.hpp"

#include <algorithm>
#include <utility>

#include "kernel/os/process/process_info.hpp"

namespace holm::os {

using std::chrono::nanoseconds;

nanoseconds ActiveTime::share_of(nanoseconds elapsed, pid_t group, pid_t client) {
  // A disk that never answers is a hang too.
  constexpr int kSlowestPace = 100;
  return std::clamp(measure(elapsed, group, client), elapsed / kSlowestPace, elapsed);
}

nanoseconds ActiveTime::measure(nanoseconds elapsed, pid_t group, pid_t client) {
  const auto growth = [](nanoseconds& last, nanoseconds now) {
    return now - std::exchange(last, now);
  };
  const ThreadState first = thread_state(client, client);
  const nanoseconds worked = growth(client_time_, first.processor_time);
  const nanoseconds waited = growth(client_wait_, processor_wait_of(client));
  if (is_dumping_core(client)) return {};
  if (first.is_runnable) return worked;

  // It may be waiting for another thread, or for a program that it has started.
  bool is_any_runnable = false;
  nanoseconds group_time{};
  // Finding the members goes through all of /proc, which is too slow to do for many plugins each
  // time.
  if (members_.empty()) members_ = {client};
  if ((until_search_ -= elapsed).count() <= 0) {
    members_ = members_of({group})[group];
    until_search_ = kTimeBetweenSearches;
  }
  for (const pid_t pid : members_) {
    group_time += processor_time_of(pid);
    is_any_runnable |= std::ranges::any_of(
        threads_of(pid), [&](pid_t thread) { return thread_state(pid, thread).is_runnable; });
  }
  const nanoseconds group_worked = growth(group_time_, group_time);
  return is_any_runnable ? group_worked : elapsed - waited;
}

}  // namespace holm::os
