// Turns real time into whole ticks. It counts in integers, so it never drifts.
#pragma once

#include <chrono>
#include <cstdint>

namespace holm::ecs {

/// numerator / denominator seconds.
struct Period {
  std::uint64_t numerator = 1;
  std::uint64_t denominator = 1;

  [[nodiscard]] double seconds() const;
  [[nodiscard]] bool is_shorter_than_tick(std::uint32_t tick_rate) const;
  /// Whether one of the periods that follow each other from the start of tick 0 ends in this tick.
  [[nodiscard]] bool ends_in(std::uint64_t tick, std::uint32_t tick_rate) const;
};

class Clock {
 public:
  /// The most real time that the game makes up for after a delay. Time beyond it is dropped.
  static constexpr std::chrono::nanoseconds kMaxCatchUp = std::chrono::milliseconds(250);

  /// `rate` is in ticks per second.
  explicit Clock(std::uint32_t rate) : rate_(rate) {}

  /// Lets real time pass, and returns the number of ticks that have come due. `scale` is the speed
  /// of game time.
  std::uint64_t advance(std::chrono::nanoseconds elapsed, double scale = 1);

  /// In real time.
  [[nodiscard]] std::chrono::nanoseconds until_next_tick(double scale = 1) const;
  [[nodiscard]] std::uint32_t rate() const { return rate_; }
  [[nodiscard]] std::chrono::nanoseconds dropped() const { return dropped_; }

  /// How far it is from the last tick to the next, in billionths.
  [[nodiscard]] std::uint32_t phase() const { return static_cast<std::uint32_t>(phase_); }
  void set_phase(std::uint32_t phase);

 private:
  std::uint32_t rate_;
  std::uint64_t phase_ = 0;
  std::chrono::nanoseconds dropped_{};
};

}  // namespace holm::ecs
