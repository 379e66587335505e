// The random numbers that every SDK gives a run. They are SplitMix64 (Steele, Lea and Flood, 2014),
// whose nth number is a function of n, so an SDK can make whole arrays at once.
//
// vectors.json has values to check an implementation against.
#pragma once

#include <cstdint>
#include <string_view>

#include "holm/layout/constants.hpp"

namespace holm::layout {

constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * kScrambleFirst;
  bits = (bits ^ (bits >> 27U)) * kScrambleSecond;
  return bits ^ (bits >> 31U);
}

/// Each method takes exactly one step.
class Random {
 public:
  /// `state` is Run.random.
  constexpr explicit Random(std::uint64_t state) : state_(state) {}

  constexpr std::uint64_t next() { return scramble(state_ += kRandomStep); }

  /// In [0, 1), from the top 53 bits.
  constexpr double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// In [0, 1), from the top 24 bits.
  constexpr float unit_float() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

  /// In [0, bound): the top 32 bits times `bound`, over 2^32.
  constexpr std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((next() >> 32U) * bound) >> 32U);
  }

  /// A generator of its own for `key`, such as an entity. Takes no step.
  [[nodiscard]] constexpr Random fork(std::uint64_t key) const {
    return Random(scramble(state_ ^ scramble(key + kRandomStep)));
  }

 private:
  std::uint64_t state_;
};

/// Run.random for the system "package.system" after `runs` committed runs.
constexpr std::uint64_t run_state(std::uint64_t seed, std::string_view system, std::uint64_t runs) {
  Random random(seed);
  for (const char character : system) random = random.fork(static_cast<unsigned char>(character));
  return random.fork(runs).next();
}

}  // namespace holm::layout
