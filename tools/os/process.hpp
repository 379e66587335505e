// Child processes, started with posix_spawn since a process that uses gRPC must not fork.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

struct Launch {
  std::vector<std::string> command;      ///< The program is looked up in PATH if it has no slash.
  fs::path directory;                    ///< If empty, this process's.
  std::vector<std::string> environment;  ///< "NAME=value", on top of this process's.
  int input = -1;                        ///< If -1, nothing.
  int output = -1;                       ///< For both streams; if -1, this process's.
  bool own_group = false;                ///< Keeps the terminal's signals from it.
};

struct Exit {
  int status = 0;  ///< If `signal` is 0.
  int signal = 0;

  [[nodiscard]] bool ok() const { return status == 0 && signal == 0; }
  /// "exit status 2" or "signal SIGSEGV".
  [[nodiscard]] std::string describe() const;
};

/// Kills the child if nobody has waited for it.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  /// For a child with `own_group`: signals all that it has started too.
  void signal_group(int number) const;
  bool has_ended();
  Exit wait();

 private:
  void reap(int options);

  pid_t pid_ = 0;
  std::optional<Exit> exit_;
};

/// Collects what children print, without ever making them wait.
class CapturedOutput {
 public:
  CapturedOutput();
  [[nodiscard]] int descriptor() const { return file_.get(); }
  /// Everything so far, without the last line break.
  [[nodiscard]] std::string text() const;

 private:
  Descriptor file_;
};

/// Makes this process that of `launch`, of which the streams and the group do not count. Returns
/// only by throwing.
[[noreturn]] void replace_process(const Launch& launch);

/// The file that a shell would run for `program`, or an empty path.
fs::path find_program(const std::string& program);

}  // namespace holm::tools
