#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace holm::harness {

struct Launch {
  /// The program, looked up in PATH if it has no slash, and its arguments.
  std::vector<std::string> command;
  /// A descriptor for its standard input; -1 leaves it this process's.
  int input = -1;
  /// Files that its standard output and error are appended to; empty leaves it this process's.
  std::string output = {};
  std::string errors = {};
};

/// A child process in a group of its own. It does not outlive this object.
class Process {
 public:
  explicit Process(const Launch& launch);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }

  /// Does nothing once the process has ended.
  void signal(int number);

  bool has_ended();

  /// The exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  void reap(int options);

  pid_t pid_ = 0;
  std::optional<int> status_;
};

/// Whether the process can still run code. A zombie cannot, once its last thread has ended.
bool is_running(pid_t pid);

}  // namespace holm::harness
