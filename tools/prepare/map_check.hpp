// The part of `holm check` that opens Tiled's maps.
#pragma once

#include "libs/content/content.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

/// Errors in the maps that scenes and records name, and warnings about the game's other maps.
Diagnostics check_maps(const InstalledGame& game, const content::Content& content);

}  // namespace holm::tools
