#pragma once

#include "tools/game/game_file.hpp"
#include "tools/packages/offers.hpp"

namespace holm::tools {

/// Adds a mistake for each package of `solution` that is missing, or is not what a requirement
/// asks for, with the chains of requirements that lead to it. `listed` are the game's own wants.
void report_unmet_wants(const GameFile& game, const std::vector<Want>& listed,
                        const Solution& solution, Offers& offers, Mistakes& mistakes);

}  // namespace holm::tools
