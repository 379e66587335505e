#pragma once

#include <functional>
#include <string>
#include <vector>

#include "holm/v1/game.pb.h"
#include "tools/building/build_store.hpp"
#include "tools/os/installation.hpp"
#include "tools/os/process.hpp"
#include "tools/resolve/resolve.hpp"

namespace holm::tools {

/// Takes one or more lines of progress, from one thread at a time.
using Progress = std::function<void(const std::string&)>;

/// For a package without a plugin, or one that is not ready, `stored` and all after it are empty.
/// The tags of a manifest are among the types of spec_without_plugins().
struct Build {
  std::string package;
  std::string version;
  bool is_ready = false;  ///< It is resolved and built, and so is all that it needs.
  bool is_new = false;    ///< Made just now.
  StoredBuild library;    ///< Of the *.cpp files that it exports, if any.
  StoredBuild stored;
  v1::PluginSpec plugin;
  v1::Declarations declarations;
  std::vector<std::string> standby;  ///< As in Start, if the user may edit the package.

  [[nodiscard]] bool has_code() const { return !stored.folder.empty(); }
};

/// The tags of its manifest.
v1::Declarations declared_tags(const Manifest& manifest);

/// The part of a GameSpec that holds whichever of the game's plugins are started.
v1::GameSpec spec_without_plugins(const GameFile& game, const Composition& composition);

class StandbyPool;

struct BuildRequest {
  const GameFile& game;
  const Composition& composition;
  const BuildStore& store;  ///< The game's.
  const Installation& holm;
  const Progress& progress;
  StandbyPool* standbys = nullptr;
};

/// A current build of each package, in the same order. Builds what is resolved and stale, side by
/// side where dependencies allow. Each that fails is an error.
std::vector<Build> build_packages(const BuildRequest& request, ErrorList& errors);

/// These two are for the package at `position`, given what build_packages() returned.
Build build_sanitized(const BuildRequest& request, const std::vector<Build>& builds,
                      std::size_t position);
std::optional<Launch> build_tests(const BuildRequest& request, const std::vector<Build>& builds,
                                  std::size_t position);

}  // namespace holm::tools
