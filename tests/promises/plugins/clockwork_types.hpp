// The plain data of the packages in clockwork.cpp, for their plugin and the tests.
#pragma once

#include <array>
#include <cstdint>

namespace clockwork {

inline constexpr std::uint64_t kDials = 20;

/// For 7 Hz, every 0.1 s, 30 Hz and 60 Hz: the runs, and the sum of their time steps.
struct Runs {
  std::array<std::uint64_t, 4> counts{};
  std::array<double, 4> seconds{};
};

/// Only posts send it. Its code is positive for a press, and negative for a release.
struct Key {
  std::int64_t code = 0;
};

/// In tick t, the dial with the number t % kDials is set to t + 1.
struct Dial {
  std::uint64_t number = 0;
  std::int64_t value = 0;
};

/// panel.gated runs while `open` is 1 or 2, and `jammed` is not 1.
struct Door {
  std::uint64_t open = 0;
  std::uint64_t jammed = 0;
};

/// Transient: what the frame system has seen.
struct Frames {
  std::uint64_t count = 0;
  std::uint64_t paused = 0;
  float dt = 0;
  float fraction = 0;
};

}  // namespace clockwork
