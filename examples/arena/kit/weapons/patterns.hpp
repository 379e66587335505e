#pragma once

#include <complex>
#include <span>
#include <string_view>
#include <vector>

#include "types.hpp"

/// A place on the ground: X is the real part, and Z the imaginary. To multiply is to turn.
using GroundPoint = std::complex<float>;

inline std::array<float, 2> to_xz(GroundPoint point) { return {point.real(), point.imag()}; }
inline GroundPoint to_point(std::array<float, 2> xz) { return {xz[0], xz[1]}; }

struct Aim {
  GroundPoint from;
  /// Those in range, the nearest first. There is at least one.
  std::span<const GroundPoint> enemies;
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
