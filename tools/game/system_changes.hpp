// The [systems] table of game.toml. The kernel checks the names in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/game/text/settings.hpp"

namespace holm::tools {

/// See SystemOverride in proto/holm/v1/game.proto. Every system goes by its full name.
struct SystemChange {
  LocatedText system;
  bool enabled = true;
  std::string stage;
  std::optional<std::vector<std::string>> before;
  std::optional<std::vector<std::string>> after;
};

std::vector<SystemChange> read_system_changes(const Setting& file, ErrorList& errors);

}  // namespace holm::tools
