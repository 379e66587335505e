// `holm tree`. A package's branches are drawn once; after that it is marked "(*)".
#pragma once

#include <string>

#include "tools/resolve/resolve.hpp"

namespace holm::tools {

std::string tree_text(const GameFile& game, const Composition& composition);
/// From `package` to all that need it. Throws if the game has no such package.
std::string inverted_tree_text(const GameFile& game, const Composition& composition,
                               const std::string& package);
std::string tree_json(const GameFile& game, const Composition& composition);

}  // namespace holm::tools
