// The plain data of the package `tally`, for its plugin, its neighbours and the tests.
#pragma once

#include <cstdint>

namespace tally {

inline constexpr std::uint64_t kRows = 1000;
inline constexpr std::uint64_t kFrozenRows = 3000;
inline constexpr std::uint64_t kFrozenCount = 555;
inline constexpr std::uint64_t kStock = 7;

/// Rises by one in every committed run of tally.count, unless the entity is frozen.
struct Count {
  std::uint64_t value = 0;
};

/// Never written.
struct Stock {
  std::uint64_t value = kStock;
};

struct Frozen {};

/// Every committed run of tally.count spawns one.
struct Mark {
  std::uint64_t tick = 0;
};

/// Every committed run of tally.count sends one.
struct Tock {
  std::uint64_t tick = 0;
};

struct Totals {
  std::uint64_t starts = 0;
  std::uint64_t runs = 0;
};

struct Heard {
  std::uint64_t tocks = 0;
  std::uint64_t ticks = 0;  ///< Bit t is set if the Tock of tick t was heard, for t below 64.
};

/// What each neighbour keeps of its own committed runs.
struct Notes {
  std::uint64_t runs = 0;
  std::uint64_t sum = 0;
};

}  // namespace tally
