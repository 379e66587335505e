// The files of commits, in build/git/COMMIT of a game. Each folder appears whole, by a rename.
#pragma once

#include <functional>
#include <string>

#include "tools/game/git_source.hpp"
#include "tools/resolve/package_index.hpp"

namespace holm::tools {

/// The files of `commit` or, if that is empty, of the commit that the source names now. Only a
/// commit that the game has already needs no clone. Throws an Error with git's words. `stage`
/// gives an empty folder to clone into.
Checkout check_out(const GitSource& source, const std::string& commit, const fs::path& game_folder,
                   const std::function<fs::path()>& stage,
                   const std::function<void(const std::string&)>& progress);

}  // namespace holm::tools
