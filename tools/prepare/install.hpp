// Resolving, locking and building: what every command does before it can use a game's packages.
// Commands that do so for one game take turns.
#pragma once

#include "tools/building/builder.hpp"

namespace holm::tools {

enum class Locking {
  kKeepUp,  ///< holm.lock follows the game's files, changing as little as it can.
  kLocked,  ///< A change to holm.lock is an error.
};

struct InstalledGame {
  GameFile file;
  Composition composition;
  std::vector<Build> builds;  ///< Holding them keeps other commands from pruning them.
};

/// Waits until no other command builds the game, and keeps them waiting while the result lives.
/// Throws for an exported game, and so does all below.
BuildStore lock_game(const fs::path& folder, const Progress& progress);

/// Builds what it can. holm.lock and the links in build/installed change only if there is no
/// error, each in one step. A `borrowed` package that the game lacks joins it this once, and then
/// the lock is left as it is.
InstalledGame install_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking, ErrorList& errors,
                           StandbyPool* standbys = nullptr,
                           const std::vector<std::string>& borrowed = {});

/// Builds nothing, and leaves holm.lock as it is. Throws the errors.
InstalledGame resolve_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking);

/// Locks the best versions of `packages`, or of all if there are none. Builds nothing.
std::vector<LockChange> update_game(const fs::path& folder, const Installation& holm,
                                    const Progress& progress,
                                    const std::vector<std::string>& packages, bool dry_run);

}  // namespace holm::tools
