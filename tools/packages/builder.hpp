#pragma once

#include <functional>
#include <string>
#include <vector>

#include "holm/v1/game.pb.h"
#include "tools/os/installation.hpp"
#include "tools/packages/build_store.hpp"
#include "tools/packages/resolve.hpp"

namespace holm::tools {

/// Takes one or more lines of progress, from one thread at a time.
using Progress = std::function<void(const std::string&)>;

/// For a package without code, or one that is not ready, the rest is empty.
struct Build {
  std::string package;
  std::string version;
  bool is_ready = false;  ///< It is resolved and built, and so is all that it needs.
  StoredBuild stored;
  bool is_new = false;  ///< Made just now.
  v1::PluginSpec plugin;
  v1::Declarations declarations;

  [[nodiscard]] bool has_code() const { return !stored.folder.empty(); }
};

/// The part of a GameSpec that holds whichever of the game's plugins are started.
v1::GameSpec spec_without_plugins(const GameFile& game, const Composition& composition);

/// A current build of each package, in the same order. Builds what is resolved and stale, side by
/// side where dependencies allow. Each that fails is a mistake.
std::vector<Build> build_packages(const GameFile& game, const Composition& composition,
                                  const Installation& holm, const Progress& progress,
                                  Mistakes& mistakes);

}  // namespace holm::tools
