// A program with all that it starts, and a thread that reads their output and notices the end.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "kernel/os/io.hpp"
#include "kernel/os/process/memory_watch.hpp"
#include "kernel/os/process/reaper.hpp"
#include "kernel/os/process/spawn.hpp"

namespace holm::os {

class ProcessGroup {
 public:
  /// Both are called from another thread.
  struct Observer {
    /// Whole lines, without their ends.
    std::function<void(StandardStream, std::span<const std::string_view>)> on_output;
    /// The first process of the group has ended.
    std::function<void()> on_exit;
  };

  static absl::StatusOr<std::unique_ptr<ProcessGroup>> start(Launch launch, Reaper& reaper,
                                                             MemoryWatch& memory,
                                                             Observer observer);
  ~ProcessGroup();

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool has_exited() const { return exited_.load(std::memory_order_relaxed); }

  /// The member of the group that speaks to the kernel: the first, unless another is set.
  [[nodiscard]] pid_t client() const { return client_ == 0 ? pid_ : client_; }
  void set_client(pid_t pid);

  /// Whether the first process ends by itself within `patience`.
  [[nodiscard]] bool await_exit(std::chrono::milliseconds patience) const;

  /// Kills the whole group. When it returns none of them can write again, and their output is out.
  void end();

  /// After end(): "was killed by SIGSEGV", "exited with status 1".
  [[nodiscard]] std::string describe_exit() const;
  /// After end(): the limit that it was killed for passing, or 0.
  [[nodiscard]] std::uint64_t passed_memory_limit() const { return passed_memory_limit_; }
  /// After end(): the last few lines that it printed.
  [[nodiscard]] const std::deque<std::string>& last_lines() const { return last_lines_; }

 private:
  struct Stream {
    Pipe pipe;
    StandardStream target;
    std::string unfinished;
  };

  ProcessGroup(Reaper& reaper, MemoryWatch& memory, Observer observer);

  void watch();
  /// False at the end of the stream, and if nothing was there.
  bool forward_some(Stream& stream);
  void forward_lines(Stream& stream, bool also_unfinished);

  Reaper& reaper_;
  MemoryWatch& memory_;
  Observer observer_;
  pid_t pid_ = 0;
  pid_t client_ = 0;
  int wait_status_ = 0;
  std::uint64_t passed_memory_limit_ = 0;
  Descriptor handle_;  // Readable once the first process has ended.
  Pipe ended_;         // Closed once the whole group has.
  Stream output_{Pipe(), StandardStream::kOutput, {}};
  Stream errors_{Pipe(), StandardStream::kErrors, {}};
  std::deque<std::string> last_lines_;
  std::atomic<bool> exited_ = false;
  std::thread watcher_;
};

}  // namespace holm::os
