// Kills a plugin whose processes take too much memory, before the kernel or the desktop suffers.
//
// It counts what they really use. A limit on addresses would stop runtimes and graphics drivers
// that only reserve a lot, and a failed allocation is an error that a plugin could swallow.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <thread>

namespace holm::os {

class MemoryWatch {
 public:
  explicit MemoryWatch(std::uint64_t limit);

  void set_limit(std::uint64_t limit);
  void watch(pid_t group);
  /// Before the group's first process is reaped. Returns the limit that it was killed for, or 0.
  std::uint64_t forget(pid_t group);

 private:
  /// Returns when to check again.
  std::chrono::milliseconds check();

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t limit_;
  std::map<pid_t, std::uint64_t> passed_limits_;  // For each group that is watched.
  std::jthread watcher_;
};

}  // namespace holm::os
