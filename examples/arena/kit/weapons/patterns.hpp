#pragma once

#include <complex>
#include <span>
#include <string_view>
#include <vector>

#include "types.hpp"

/// A place on the ground: X is the real part, and Z the imaginary. To multiply is to turn.
using GroundPoint = std::complex<float>;

inline std::array<float, 2> pair(GroundPoint spot) { return {spot.real(), spot.imag()}; }
inline GroundPoint spot(std::array<float, 2> pair) { return {pair[0], pair[1]}; }

struct Aim {
  GroundPoint from;
  std::span<const GroundPoint>
      enemies;  ///< Those in sight, the nearest first. There is at least one.
  int count;
  float speed;
  float size;
  std::uint32_t pierce;
};

struct Launch {
  GroundPoint at;
  Shot shot;
};

std::vector<Launch> volley(std::string_view pattern, const Aim& aim);
