// From a game's folder to the message that starts its kernel.
#pragma once

#include <string>
#include <vector>

#include "tools/prepare/install.hpp"

namespace holm::tools {

struct ReadyGame : InstalledGame {
  std::vector<v1::Type> types;
  v1::GameSpec spec;
  std::vector<std::string> warnings;
};

struct Preparation {
  Locking locking = Locking::kKeepUp;
  bool checks_content = true;
  std::vector<std::string> borrowed = {};  ///< As for install_game().
};

/// Installs, compiles options and scenes, and checks the content.
///
/// It goes as far as it can past an error, and throws one Error for them all. That includes what
/// the kernel has against the plan of the packages that could be built. If there is no error,
/// the plan has not been checked.
ReadyGame prepare_game(const fs::path& folder, const Installation& holm, const Progress& progress,
                       const Preparation& how = {});

/// The part of prepare_game() that puts the builds and their options in a spec, without scenes.
ReadyGame specify_game(InstalledGame installed, ErrorList& errors);

/// Another build of a package's present sources, with its language's sanitizers. Throws if the
/// game has no such plugin.
Build build_sanitized(const ReadyGame& game, const std::string& package, const Installation& holm,
                      const Progress& progress);

/// Builds a package's unit tests, and returns the command that runs them, if it has any. It runs in
/// the package's folder unless the recipe says otherwise, with HOLM_GAME set.
std::optional<Launch> build_tests(const ReadyGame& game, const std::string& package,
                                  const Installation& holm, const Progress& progress);

/// Starts the plugins to learn their systems. Throws what the kernel has against them.
v1::Plan plan_of(ReadyGame& game, const Installation& holm);

}  // namespace holm::tools
