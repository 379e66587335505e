// How much of the time that passes counts towards a plugin's deadline. A deadline is there to catch
// a hang, so time counts while the plugin works or sleeps, and not while it is kept from running.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <vector>

namespace holm::os {

class ActiveTime {
 public:
  /// The part that counts of `elapsed`, which is the time since the last call. `client` is the
  /// process in the group that answers the kernel.
  std::chrono::nanoseconds share_of(std::chrono::nanoseconds elapsed, pid_t group, pid_t client);

 private:
  std::chrono::nanoseconds measure(std::chrono::nanoseconds elapsed, pid_t group, pid_t client);

  static constexpr std::chrono::milliseconds kTimeBetweenSearches{500};

  std::vector<pid_t> members_;
  std::chrono::nanoseconds until_search_ = kTimeBetweenSearches / 2;
  // As they were last read.
  std::chrono::nanoseconds client_time_{};
  std::chrono::nanoseconds client_wait_{};
  std::chrono::nanoseconds group_time_{};
};

}  // namespace holm::os
