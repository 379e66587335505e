#pragma once

#include <cstdint>
#include <optional>

#include "holm/process/posts.hpp"

namespace holm {

/// The frame that a backend is asked for. What is posted to it is the frame's input.
class NextFrame : public Posts {
 public:
  /// The number of ticks completed.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }

  /// Whether the kernel runs one tick in each frame whatever its length, so that there is no need
  /// to wait for a display.
  [[nodiscard]] bool flat_out() const { return flat_out_; }

  /// The frame's length. By default it is the real time since the last frame, or since the first
  /// request that this process got. Rounding to nanoseconds does not add up over frames.
  void set_dt(double seconds);

  /// Holds the frame back until `seconds` after the last, unless the game runs flat out. Unlike a
  /// sleep, it lets the plugin answer runs meanwhile.
  void pace(double seconds);

  /// Ends the game after this frame.
  void quit() { last_ = true; }

 private:
  friend detail::Backend;
  NextFrame(std::uint64_t tick, bool flat_out) : tick_(tick), flat_out_(flat_out) {}

  std::uint64_t tick_;
  bool flat_out_;
  std::optional<double> dt_;
  double pace_ = 0;
  bool last_ = false;
};

}  // namespace holm
