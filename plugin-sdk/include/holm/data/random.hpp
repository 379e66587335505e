#pragma once

#include <cstdint>

#include "holm/data/entity.hpp"
#include "holm/layout/random.hpp"

namespace holm {

/// Random numbers that are the same on every machine and in every language. The base class has
/// next(), unit(), unit_float() and below(bound).
class Random : public layout::Random {
 public:
  using layout::Random::Random;

  /// From `low` to `high`, evenly. Takes one step.
  constexpr float between(float low, float high) { return low + ((high - low) * unit_float()); }

  /// True with the given probability. Takes one step.
  constexpr bool chance(double probability) { return unit() < probability; }

  /// A generator of its own for `key`. Takes no step, so par_each may call it.
  [[nodiscard]] constexpr Random fork(std::uint64_t key) const {
    return Random(layout::Random::fork(key));
  }
  [[nodiscard]] constexpr Random fork(Entity entity) const { return fork(entity.id()); }

 private:
  constexpr explicit Random(layout::Random base) : layout::Random(base) {}
};

}  // namespace holm
