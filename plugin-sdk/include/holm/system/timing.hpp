// When a system runs: the values of SystemOptions::tick.
#pragma once

#include <cstdint>
#include <type_traits>

namespace holm {
namespace detail {

enum class Trigger : std::uint8_t {
  kFixed = 1,
  kFrame,
  kManual,
  kStart,
  kCreate,
  kSave,
  kLoad,
  kReset,
  kDispose,
  kMigrate,
  kUnload,
};

/// A number as it was typed. It stands for the simplest fraction that rounds to it, and how much
/// rounding there was depends on its type.
struct Decimal {
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr Decimal(T number)
      : value(static_cast<double>(number)), is_float(std::is_same_v<T, float>) {}

  double value;
  bool is_float;
};

}  // namespace detail

/// One of Fixed, Every, Frame and Manual.
struct Timing {
  enum class Period : std::uint8_t { kTick, kRate, kSeconds };

  detail::Trigger trigger = detail::Trigger::kFixed;
  Period period = Period::kTick;
  detail::Decimal amount = 0;
};

/// In every tick, or `rate` times in a second of game time, which is at most the game's rate.
struct Fixed : Timing {
  constexpr Fixed() = default;
  constexpr explicit Fixed(detail::Decimal rate)
      : Timing{detail::Trigger::kFixed, Period::kRate, rate} {}
};

/// Each time that `seconds` of game time have passed. Every(0.1) is exactly a tenth of a second,
/// and Every(1.0 / 3) exactly a third.
struct Every : Timing {
  constexpr explicit Every(detail::Decimal seconds)
      : Timing{detail::Trigger::kFixed, Period::kSeconds, seconds} {}
};

/// In every frame, after the frame's ticks, and also while the game is paused.
struct Frame : Timing {
  constexpr Frame() : Timing{detail::Trigger::kFrame} {}
};

/// Only when it is asked, or called in a transaction.
struct Manual : Timing {
  constexpr Manual() : Timing{detail::Trigger::kManual} {}
};

}  // namespace holm
