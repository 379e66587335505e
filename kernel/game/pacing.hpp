// What tools and runs have asked of the coming frames.
#pragma once

#include <cstdint>
#include <deque>

#include "holm/v1/control.pb.h"
#include "kernel/transport/reply.hpp"

namespace holm::kernel {

struct Pacing {
  struct Steps {
    std::uint64_t ticks;
    Reply<v1::TimeReply> reply;
  };

  bool paused = false;
  /// A run paused it, not a tool. It needs frames to be able to go on by itself.
  bool paused_itself = false;
  double time_scale = 1;
  /// Ticks that have come due, and have not run yet.
  std::uint64_t owed_ticks = 0;
  std::deque<Steps> steps;
};

}  // namespace holm::kernel
