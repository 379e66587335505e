// From the `plugins` of game.toml to every package of the game.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "tools/game/game_file.hpp"
#include "tools/resolve/package_index.hpp"

namespace holm::tools {

struct Package {
  Manifest manifest;
  Origin origin;
  std::string hash;  ///< Of its content, if the origin is frozen.
  /// All that it depends on, directly or not, as positions in Composition::packages.
  std::set<std::size_t> needs;
  /// Its manifest has no error and its dependencies are met, and the same holds for all it needs.
  bool is_resolved = true;

  /// Its origin or, if that is a path, its folder as the user knows it.
  [[nodiscard]] std::string location(const fs::path& game_folder) const {
    return origin.kind == Origin::Kind::kPath ? shorten(manifest.folder, game_folder).string()
                                              : origin.text();
  }
};

struct Composition {
  /// In the game's order: `core`, then as listed, each after its dependencies.
  std::vector<Package> packages;
  /// `core`, and those that game.toml itself asks for, in its order. A name may come twice.
  std::vector<std::string> listed;
  /// Optional dependencies that nothing brings into the game.
  std::set<std::string> absent;
  /// Packages that are wanted and were not found.
  std::set<std::string> missing;
  /// Whether game.toml could be read, and each entry of its `plugins` names what it should.
  bool has_every_entry = true;
  Stages stages;
};

/// After an error, the result still has every package that was found.
Composition resolve(const GameFile& game, const Sources& sources, ErrorList& errors);

Lock lock_of(const Composition& composition);

/// A sentence about each folder in the game's plugins/ that is not part of the game.
std::vector<std::string> folders_left_out(const GameFile& game, const Composition& composition);

}  // namespace holm::tools
