#pragma once

#include <cstdint>
#include <optional>

#include "holm/system/timing.hpp"

namespace holm::detail {

/// Seconds, in lowest terms.
struct Period {
  std::uint64_t numerator;
  std::uint64_t denominator;
};

/// Nothing unless the timing has a rate or an interval of its own. Throws std::logic_error if that
/// is out of range.
std::optional<Period> period_of(const Timing& timing);

}  // namespace holm::detail
