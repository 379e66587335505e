#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/game/git_source.hpp"
#include "tools/game/options.hpp"
#include "tools/game/stages.hpp"
#include "tools/game/system_changes.hpp"

namespace holm::tools {

/// One of the `plugins` of game.toml.
struct PluginEntry {
  LocatedText word;  ///< "NAME", "NAME@RANGE", a path or a pattern.
  std::optional<GitSource> git;
};

/// What game.toml says.
struct GameFile {
  fs::path folder;  ///< Absolute.
  std::string name;
  std::optional<fs::path> world;  ///< Absolute.
  /// These two include what a shorthand such as [player] stands for.
  std::vector<PluginEntry> plugins;
  std::vector<OptionTable> options;
  std::vector<SystemChange> systems;
  /// False after an error that may hide packages: in the syntax, a key at the top, or `plugins`.
  bool is_plugin_list_valid = false;
  std::uint32_t tick_rate = 60;
  StageTable stages;

  double deadline_seconds = 0;  ///< 0 leaves it to the kernel, as for the next two.
  double startup_seconds = 0;
  std::uint64_t memory_bytes = 0;
  bool rollback = true;
  bool spares = true;
};

/// `folder` made absolute. Throws unless it has a game.toml.
fs::path find_game(const fs::path& folder);

/// Whatever is wrong keeps its default, so that later steps can report their errors too.
GameFile read_game_file(const fs::path& folder, ErrorList& errors);

}  // namespace holm::tools
