#pragma once

#include <deque>

#include "tools/game/game_file.hpp"
#include "tools/resolve/package_index.hpp"

namespace holm::tools {

/// What the `plugins` of game.toml ask for.
class GameConstraints {
 public:
  GameConstraints(const GameFile& game, const fs::path& shipped, PackageIndex& index,
                  ErrorList& errors);
  GameConstraints(const GameConstraints&) = delete;
  GameConstraints& operator=(const GameConstraints&) = delete;
  ~GameConstraints() = default;

  /// `core`, and then as listed, with the matches of a pattern in order of name.
  std::vector<Constraint> constraints;
  /// False after an error that may hide packages.
  bool has_every_entry = true;

 private:
  void add_matches(const LocatedText& entry);
  void add_named(const PluginEntry& entry);
  void add(const Candidate& candidate, const Place& place);

  const GameFile& game_;
  PackageIndex& index_;
  ErrorList& errors_;
  std::deque<Requirement> requirements_;  ///< The constraints point into it.
};

}  // namespace holm::tools
