#pragma once

#include <cstddef>

#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

/// The game that each SDK's test harness starts, for the package at a position in the game's order:
/// that package and those that it needs, paused, with an empty world, and with an override that
/// disables each of their fixed and frame systems.
v1::GameSpec test_game(const ReadyGame& game, std::size_t position);

}  // namespace holm::tools
