#pragma once

#include <cstdint>
#include <span>

#include "holm/detail/parameter.hpp"
#include "holm/entity.hpp"
#include "holm/layout/entity.hpp"
#include "holm/random.hpp"

namespace holm {
namespace detail {
class Runner;
}

/// A system parameter, taken by reference: what a run knows besides its data.
class Context {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Seconds of game time in one tick.
  [[nodiscard]] float dt() const { return static_cast<float>(dt_); }

  /// The number of ticks completed: 0 in the start hook and in the first tick.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }

  /// Depends only on the game's seed, the system and its number of committed runs, so a repeated
  /// run draws the same numbers. Inside par_each, use rng().fork(entity).
  [[nodiscard]] Random& rng() { return rng_; }

  /// Whether the entity lived when this run began.
  [[nodiscard]] bool alive(Entity entity) const {
    return layout::find_slot(slots_, entity.id()) != nullptr;
  }

 private:
  friend detail::Runner;
  Context() = default;

  double dt_ = 0;
  std::uint64_t tick_ = 0;
  Random rng_{0};
  std::span<const layout::Slot> slots_;
};

template <>
struct detail::Bind<Context> {
  static constexpr Parameter kParameter{ParameterKind::kContext};
  static Context& make(Argument argument) { return *static_cast<Context*>(argument.data); }
};

}  // namespace holm
