// One launch of a plugin: a process group, and a thread that forwards its output and notices its
// end.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "kernel/host/host.hpp"
#include "kernel/host/spawn.hpp"

namespace holm::kernel {

class Process {
 public:
  /// The host's server is woken when the first process of the group ends.
  static absl::StatusOr<std::unique_ptr<Process>> start(const std::string& name, Launch launch,
                                                        Host& host);
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool has_exited() const { return exited_.load(std::memory_order_relaxed); }

  /// The member of the group that speaks to the kernel, where that is not the first.
  void set_speaker(pid_t pid);

  /// Whether the first process ends by itself within `patience`.
  [[nodiscard]] bool await_exit(std::chrono::milliseconds patience) const;

  /// Kills the whole group. When it returns none of them can write again, and their output is out.
  void end();

  /// After end(): "was killed by SIGSEGV", "exited with status 1".
  [[nodiscard]] std::string fate() const;
  /// After end(): the last few lines that it printed.
  [[nodiscard]] const std::deque<std::string>& last_lines() const { return last_lines_; }

 private:
  struct Stream {
    Pipe pipe;
    int target;
    std::string unfinished;
  };

  Process(std::string name, Host& host);

  void watch();
  /// False at the end of the stream, and if nothing was there.
  bool forward_some(Stream& stream);
  void forward_lines(Stream& stream, bool also_unfinished);

  std::string name_;
  Host& host_;
  pid_t pid_ = 0;
  pid_t speaker_ = 0;
  int wait_status_ = 0;
  std::uint64_t passed_memory_limit_ = 0;
  ecs::Descriptor handle_;  // Readable once the first process has ended.
  Pipe ended_;              // Closed once the whole group has.
  Stream output_{{}, STDOUT_FILENO, {}};
  Stream errors_{{}, STDERR_FILENO, {}};
  std::deque<std::string> last_lines_;
  std::atomic<bool> exited_ = false;
  std::thread watcher_;
};

}  // namespace holm::kernel
