// Turns real time into whole ticks. It counts in integers, so it never drifts.
#pragma once

#include <chrono>
#include <cstdint>

namespace holm::ecs {

class Clock {
 public:
  /// The most that the game makes up for after a delay. Time beyond it is dropped.
  static constexpr std::chrono::nanoseconds kMaxCatchUp = std::chrono::milliseconds(250);

  /// `rate` is in ticks per second.
  explicit Clock(std::uint32_t rate) : rate_(rate) {}

  /// Lets time pass, and returns the number of ticks that have come due.
  std::uint64_t advance(std::chrono::nanoseconds elapsed);

  [[nodiscard]] std::chrono::nanoseconds until_next_tick() const;
  [[nodiscard]] double tick_seconds() const { return 1.0 / rate_; }
  [[nodiscard]] std::chrono::nanoseconds dropped() const { return dropped_; }

 private:
  std::uint32_t rate_;
  std::uint64_t phase_ = 0;  // In billionths of a tick.
  std::chrono::nanoseconds dropped_{};
};

}  // namespace holm::ecs
