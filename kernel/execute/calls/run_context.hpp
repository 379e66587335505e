// What all the parts that run systems share.
#pragma once

#include <functional>

#include "kernel/execute/calls/instruments.hpp"
#include "kernel/files/trace.hpp"
#include "kernel/host/host.hpp"

namespace holm::kernel {

/// Called again and again while a debugger holds the game up. It answers what tools can be
/// answered, and says whether the game is to end.
using WhileHeld = std::function<bool()>;

struct RunContext {
  Host& host;
  GameState& state;
  PluginSlots& slots;
  Trace& trace;
  WhileHeld while_held;
  Instruments instruments;
};

}  // namespace holm::kernel
