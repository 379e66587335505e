#pragma once

#include <string>

#include "tools/game/game_file.hpp"

namespace holm::tools {

/// Makes plugins/NAME part of the game: unless an entry of `plugins` in game.toml brings it
/// already, adds one at the end, and leaves every other byte as it is. Returns whether it did.
/// `game` was read without an error in that list.
bool list_plugin(const GameFile& game, const std::string& name);

}  // namespace holm::tools
