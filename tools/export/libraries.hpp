// The shared libraries that an exported game takes along.
#pragma once

#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

/// Copies to `root`/runtime/lib all that `programs` need, short of what must be the player's own.
///
/// Some are also used by those. `root`/runtime/common-libraries has a line for each: its name, a
/// space, and the name of the file that it was, which has its whole version.
void bundle_libraries(const std::vector<fs::path>& programs, const fs::path& root);

}  // namespace holm::tools
