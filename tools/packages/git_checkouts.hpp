// The files of commits, in build/git/COMMIT of a game. Each folder appears whole, by a rename.
#pragma once

#include <functional>
#include <string>

#include "tools/game/git_source.hpp"
#include "tools/packages/build_store.hpp"

namespace holm::tools {

struct Checkout {
  fs::path folder;
  std::string commit;
};

/// The files of `commit` or, if that is empty, of the commit that the source names now. Only a
/// commit that the game has already needs no clone. Throws an Error with git's words.
Checkout check_out(const GitSource& source, const std::string& commit, const BuildStore& game,
                   const std::function<void(const std::string&)>& progress);

}  // namespace holm::tools
