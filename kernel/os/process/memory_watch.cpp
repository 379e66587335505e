#include "kernel/os/process/memory_watch.hpp"

#include <algorithm>
#include <csignal>

#include "kernel/os/process/process_info.hpp"

namespace holm::os {

MemoryWatch::MemoryWatch(std::uint64_t limit)
    : limit_(limit), watcher_([this](const std::stop_token& stop) {
        for (std::unique_lock lock(mutex_); !stop.stop_requested();)
          changed_.wait_for(lock, stop, check(), [] { return false; });
      }) {}

void MemoryWatch::set_limit(std::uint64_t limit) {
  const std::scoped_lock lock(mutex_);
  limit_ = limit;
}

void MemoryWatch::watch(pid_t group) {
  const std::scoped_lock lock(mutex_);
  passed_limits_[group] = 0;
}

std::uint64_t MemoryWatch::forget(pid_t group) {
  const std::scoped_lock lock(mutex_);
  return passed_limits_.extract(group).mapped();
}

std::chrono::milliseconds MemoryWatch::check() {
  // No process fills new pages much faster.
  constexpr std::uint64_t kBytesInMillisecond = 8U << 20U;
  std::set<pid_t> groups;
  for (const auto& [group, passed] : passed_limits_) groups.insert(group);

  std::uint64_t room = limit_;
  for (const auto& [group, members] : members_of(groups)) {
    std::uint64_t used = 0;
    for (const pid_t pid : members) used += private_memory_of(pid);
    room = std::min(room, limit_ - std::min(used, limit_));
    if (used <= limit_) continue;
    passed_limits_[group] = limit_;
    ::kill(-group, SIGKILL);
  }
  return std::chrono::milliseconds(std::clamp<std::uint64_t>(room / kBytesInMillisecond, 10, 500));
}

}  // namespace holm::os
