#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace holm::harness {

/// Only a test that is about to fail waits this long.
inline constexpr std::chrono::seconds kPatience{120};

/// Polls `condition` until it holds. False if it never does.
[[nodiscard]] inline bool eventually(const std::function<bool()>& condition,
                                     std::chrono::seconds patience = kPatience) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace holm::harness
