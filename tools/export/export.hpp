// A game as a folder that plays with no compiler and no other Holm:
//
//   play        a script, which is `holm run` in game/
//   game/       game.toml and the content; each package's is in packages/NAME
//   builds/     the plugins
//   runtime/    the command, the kernel, their libraries, and Python if a plugin needs it
#pragma once

#include <vector>

#include "tools/prepare/exported_game.hpp"

namespace holm::tools {

/// `extras` are further files and folders of the game's. The folder appears whole, and replaces
/// only an empty one. Throws if the game has an error or a warning, or its copy does not start.
void export_game(const ReadyGame& game, const Installation& holm, const fs::path& folder,
                 const std::vector<std::string>& extras);

}  // namespace holm::tools
