// From the `plugins` of game.toml to every package of the game.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "tools/game/game_file.hpp"
#include "tools/packages/manifest.hpp"

namespace holm::tools {

struct Package {
  Manifest manifest;
  /// All that it depends on, directly or not, as positions in Composition::packages.
  std::set<std::size_t> needs;
};

struct Composition {
  /// In the game's order: `core`, then as listed, each after its dependencies.
  std::vector<Package> packages;
  /// Optional dependencies that nothing brings into the game.
  std::set<std::string> absent;
  Stages stages;
};

/// `shipped` is the folder of the packages that come with Holm. The result is only fit for use if
/// there was no mistake.
Composition resolve(const GameFile& game, const fs::path& shipped, Mistakes& mistakes);

}  // namespace holm::tools
