#pragma once

#include <chrono>
#include <optional>

#include "tools/os/kernel_process.hpp"

namespace holm::tools {

/// Takes over the signals with which a user ends or suspends a command, for the rest of the
/// process's life. The process must have no other thread.
class SignalRelay {
 public:
  SignalRelay();

  /// Can be read while a signal is waiting.
  [[nodiscard]] int descriptor() const { return signals_.get(); }

  /// Passes on one signal. The first request to end is for an orderly end; a later one kills.
  void relay_to(const KernelProcess& kernel);

  [[nodiscard]] bool aborted() const { return aborted_; }

 private:
  Descriptor signals_;
  std::optional<std::chrono::steady_clock::time_point> first_request_;
  bool aborted_ = false;
};

}  // namespace holm::tools
