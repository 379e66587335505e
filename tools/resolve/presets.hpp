// Whose word counts when the game and several packages set one package's options.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/resolve/resolve.hpp"

namespace holm::tools {

/// By package, the tables that are for it. Each wins over those before it: a dependent's preset
/// over its dependency's, and the game's own over all. They point into the arguments.
using OptionLayers = std::map<std::string, std::vector<const OptionTable*>>;

/// Presets that disagree, with nothing over them to settle it, are an error.
OptionLayers layer_options(const GameFile& game, const Composition& composition, ErrorList& errors);

}  // namespace holm::tools
