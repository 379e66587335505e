// All that is wrong with a game, as `holm check` lists it.
#pragma once

#include <map>
#include <string>

#include "libs/text/diagnostic.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

struct GameCheck {
  /// Those of the content, and then those of the kind "game": its packages, scenes and plan.
  Diagnostics diagnostics;
  std::map<std::string, std::size_t> records;  ///< How many each collection has.
};

/// Builds what is stale, since scenes and schemas are checked against the plugins' types.
GameCheck check_game(const fs::path& folder, const Installation& holm, const Progress& progress,
                     Locking locking);

/// Throws, for a game that is about to be passed on, all that `holm check` lists and that its
/// author can correct. Most warnings mean that something written is ignored, which no player can
/// mend.
void require_no_diagnostics(const ReadyGame& game);

}  // namespace holm::tools
