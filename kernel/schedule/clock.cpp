#include "kernel/schedule/clock.hpp"

#include <algorithm>

namespace holm::ecs {
namespace {

constexpr std::uint64_t kBillion = 1'000'000'000;

}  // namespace

std::uint64_t Clock::advance(std::chrono::nanoseconds elapsed) {
  const std::chrono::nanoseconds kept = std::min(elapsed, until_next_tick() + kMaxCatchUp);
  dropped_ += elapsed - kept;
  phase_ += static_cast<std::uint64_t>(kept.count()) * rate_;
  const std::uint64_t ticks = phase_ / kBillion;
  phase_ %= kBillion;
  return ticks;
}

std::chrono::nanoseconds Clock::until_next_tick() const {
  return std::chrono::nanoseconds((kBillion - phase_ + rate_ - 1) / rate_);
}

}  // namespace holm::ecs
