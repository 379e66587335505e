// Object files, kept in a package's workspace so that a change recompiles only what it reaches.
#pragma once

#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

/// Compiles side by side, and returns an object file for each command. Adds to `log` what the
/// compiler read and printed.
std::vector<std::string> compile_objects(const std::vector<CompileCommand>& commands,
                                         const BuildJob& job, Toolchain& toolchain, BuildLog& log);

}  // namespace holm::tools
