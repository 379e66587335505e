#include "kernel/schedule/clock.hpp"

#include <algorithm>
#include <cmath>

namespace holm::ecs {
namespace {

using std::chrono::nanoseconds;
using Wide = __uint128_t;

constexpr std::uint64_t kBillion = 1'000'000'000;
constexpr std::chrono::hours kLongestWait{24};

}  // namespace

double Period::seconds() const {
  return static_cast<double>(numerator) / static_cast<double>(denominator);
}

bool Period::is_shorter_than_tick(std::uint32_t tick_rate) const {
  return Wide{numerator} * tick_rate < denominator;
}

bool Period::ends_in(std::uint64_t tick, std::uint32_t tick_rate) const {
  const Wide length = Wide{numerator} * tick_rate;
  return (Wide{tick} * denominator % length) + denominator >= length;
}

std::uint64_t Clock::advance(nanoseconds elapsed, double scale) {
  const nanoseconds kept = std::min(elapsed, until_next_tick(scale) + kMaxCatchUp);
  dropped_ += elapsed - kept;
  phase_ +=
      static_cast<std::uint64_t>(std::llround(static_cast<double>(kept.count()) * scale)) * rate_;
  const std::uint64_t ticks = phase_ / kBillion;
  phase_ %= kBillion;
  return ticks;
}

nanoseconds Clock::until_next_tick(double scale) const {
  const std::chrono::duration<double, std::nano> game_time((kBillion - phase_ + rate_ - 1) / rate_);
  return game_time / scale < kLongestWait ? std::chrono::ceil<nanoseconds>(game_time / scale)
                                          : kLongestWait;
}

void Clock::set_phase(std::uint32_t phase) { phase_ = phase % kBillion; }

}  // namespace holm::ecs
