#pragma once

#include <cstdint>
#include <holm/holm.hpp>

namespace tally {

/// The argument and the answer of every manual system of the market.
struct Order {
  std::uint64_t value = 1;
  holm::String note;
};

}  // namespace tally
