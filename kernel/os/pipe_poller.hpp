// Waits on many pipes at once.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "kernel/os/descriptor.hpp"

namespace holm::os {

using Instant = std::chrono::steady_clock::time_point;

class PipePoller {
 public:
  enum class Readiness { kRead, kWrite };

  /// `wake` is called from another thread.
  explicit PipePoller(std::function<void()> wake);
  ~PipePoller();

  /// wait() sets `flag` each time that the pipe becomes ready.
  void watch(const Descriptor& pipe, Readiness wanted, bool& flag);
  void forget(const Descriptor& pipe);
  /// A pipe was read and is not empty yet, so the next wait() must not block.
  void note_unread() { has_more_ = true; }

  /// False if nothing has happened by `deadline`.
  bool wait(Instant deadline);
  /// Has `wake` called when something happens, once, and not after the next wait() that may block.
  void relay();

 private:
  void set_relay(bool is_on);

  Descriptor pipes_;
  Descriptor relayed_;  // Watches pipes_ and stop_.
  Descriptor stop_;
  std::size_t watched_ = 0;
  bool is_relaying_ = false;
  bool has_more_ = false;
  std::thread relay_;
};

}  // namespace holm::os
