#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>

#include "holm/system/detail/body.hpp"

namespace holm::v1 {
class FrameRequest;
}

namespace holm::detail {

class Connection;

/// Answers the kernel's requests for frames, if the plugin has given it a function for that.
class Backend {
 public:
  explicit Backend(Connection& connection) : connection_(&connection) {}

  /// Takes over body.function. Throws std::logic_error the second time, and after declare().
  void set(const Body& body);
  /// Whether the plugin is a backend.
  bool declare();

  /// A request waits for answer(), which is called when no run is in progress.
  void queue_request(const v1::FrameRequest& request);
  void answer() {
    if (pending_) make_frame();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void make_frame();
  void send(NextFrame& frame);

  Connection* connection_;
  Body body_;
  std::unique_ptr<void, void (*)(void*)> function_{nullptr, nullptr};
  bool declared_ = false;

  std::optional<NextFrame> pending_;
  std::optional<Clock::time_point> last_sent_;
  Clock::time_point last_due_;
  long double carry_nanoseconds_ = 0;
  std::jthread pacer_;  ///< Sends a frame that is not due yet. It is joined before the next.
};

}  // namespace holm::detail
