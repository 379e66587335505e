#pragma once

#include "tools/game/game_file.hpp"
#include "tools/resolve/package_index.hpp"

namespace holm::tools {

/// Adds an error for each package of `solution` that is missing, or is not what a requirement
/// asks for, with the chains of requirements that lead to it. `listed` are the game's own
/// constraints.
void report_unmet_constraints(const GameFile& game, const std::vector<Constraint>& listed,
                              const Solution& solution, PackageIndex& index, ErrorList& errors);

}  // namespace holm::tools
