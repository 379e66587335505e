// What /proc says of other processes. Of one that is gone, it is all zero or empty.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace holm::os {

/// The processes of each of these groups.
std::map<pid_t, std::vector<pid_t>> members_of(const std::set<pid_t>& groups);
/// Nothing if it is gone.
std::optional<pid_t> group_of(pid_t pid);
std::vector<pid_t> threads_of(pid_t pid);

struct ThreadState {
  /// It is running, or waits only for a processor or a disk.
  bool is_runnable = false;
  std::chrono::nanoseconds processor_time{};
};
ThreadState thread_state(pid_t pid, pid_t thread);
/// Of all its threads, and of the children that it has waited for.
std::chrono::nanoseconds processor_time_of(pid_t pid);
/// How long its first thread has waited for a processor, apart from a wait that is going on.
std::chrono::nanoseconds processor_wait_of(pid_t pid);

/// In bytes, whether in memory or swapped out. What it shares with others does not count.
std::uint64_t private_memory_of(pid_t pid);
bool is_dumping_core(pid_t pid);

/// Whether something is attached to it with ptrace.
bool has_tracer(pid_t pid);

/// After SIGKILL: returns once none of its threads can run again. A traced process cannot be waited
/// for in the usual way until its debugger lets go of it.
void wait_until_stopped(pid_t pid);

}  // namespace holm::os
