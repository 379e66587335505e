// How the running game and its plugins are doing. It depends on the machine and on chance, so it is
// for showing, and not for a game's rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "holm/world/answer.hpp"

namespace holm {

struct PluginStatus {
  std::string name;
  std::string language;
  std::string state;  ///< "starting", "running", "quarantined" or "debugging".
  int pid = 0;        ///< 0 while it has no process.
  std::uint64_t restarts = 0;
  std::uint64_t swaps = 0;
  std::uint64_t skipped_runs = 0;
  double run_seconds = 0;  ///< The real time that all its finished runs have taken.
};

struct GameStatus {
  std::uint64_t tick = 0;
  std::uint64_t entities = 0;
  std::vector<PluginStatus> plugins;  ///< In the game's order.
};

/// The kernel answers between two frames, so call it from a thread of your own, and never in a run.
Answer<GameStatus> game_status();

}  // namespace holm
