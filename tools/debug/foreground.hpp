#pragma once

#include <csignal>
#include <optional>

#include "tools/os/process.hpp"

namespace holm::tools {

/// A child that has the terminal, such as a debugger. While this object lasts, a request to end
/// goes to the child instead, so that this process can clear up after it. The process must have no
/// other thread.
class Foreground {
 public:
  explicit Foreground(const Launch& launch);
  Foreground(const Foreground&) = delete;
  Foreground& operator=(const Foreground&) = delete;
  ~Foreground();

  /// Can be read when there is something for attend() to do.
  [[nodiscard]] int descriptor() const { return signals_.get(); }
  /// Passes on the signals that have come. False once the child has ended.
  bool forward_signals();

  Exit wait();
  [[nodiscard]] bool was_interrupted() const { return was_interrupted_; }

 private:
  sigset_t blocked_before_{};
  bool was_interrupted_ = false;
  Descriptor signals_;
  std::optional<Process> child_;
};

}  // namespace holm::tools
