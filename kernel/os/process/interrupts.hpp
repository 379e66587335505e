// The requests to stop that come from outside gRPC: signals, and the launching tool going away.
#pragma once

#include <functional>
#include <thread>

#include "kernel/os/io.hpp"

namespace holm::os {

class Interrupts {
 public:
  /// Must come before the first thread is started, so that every thread inherits it.
  static void block_signals();

  /// Calls `on_stop`, from another thread, on SIGINT, SIGTERM or SIGHUP and at the end of standard
  /// input. A second signal ends the process at once, and leaves the clearing up to the reaper.
  explicit Interrupts(std::function<void()> on_stop);
  ~Interrupts();

 private:
  void watch(const std::function<void()>& on_stop);

  Descriptor signals_;
  Pipe done_;
  std::thread watcher_;
};

}  // namespace holm::os
