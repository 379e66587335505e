// The order of a game's stages, merged from the [stages] tables of its packages and of game.toml.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/game/text/settings.hpp"

namespace holm::tools {

/// What one [stages] table says about the tick, or about the frame.
struct StageList {
  std::vector<LocatedText> names;
  std::optional<LocatedText> default_stage;
};

struct StageTable {
  StageList fixed;
  StageList frame;
};

struct StageOrder {
  std::vector<std::string> names;
  std::string default_stage;
};

/// No name is in both.
struct Stages {
  StageOrder fixed;
  StageOrder frame;
};

/// Reads the [stages] table of `file`, if it has one.
StageTable read_stages(const Setting& file, ErrorList& errors);

/// The result keeps the order of every list. A new stage follows the one before it in its list,
/// or else precedes the first known one, or else goes last. The last default wins.
Stages merge_stages(std::span<const StageTable> tables, ErrorList& errors);

}  // namespace holm::tools
