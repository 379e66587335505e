// The order of a game's stages, merged from the [stages] tables of its packages and of game.toml.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/game/settings.hpp"

namespace holm::tools {

/// One [stages] table.
struct StageList {
  std::vector<Word> fixed;
  std::optional<Word> default_stage;
};

struct Stages {
  std::vector<std::string> fixed;
  std::string default_stage;
};

/// Reads the [stages] table of `file`, if it has one.
StageList read_stages(const Setting& file, Mistakes& mistakes);

/// The result keeps the order of every list. A new stage follows the one before it in its list,
/// or else precedes the first known one, or else goes last. The last default wins.
Stages merge_stages(std::span<const StageList> lists, Mistakes& mistakes);

}  // namespace holm::tools
