#pragma once

#include <filesystem>
#include <vector>

namespace holm::tools {

/// Where the rest of Holm is.
struct Installation {
  std::filesystem::path kernel;
  std::filesystem::path sdk_library;
  std::vector<std::filesystem::path> sdk_includes;
  std::filesystem::path shipped_packages;
  /// Where those are built, once for all games. It may not exist yet.
  std::filesystem::path shipped_builds;
  std::filesystem::path editor;  ///< The files that `holm editor` serves.
  std::filesystem::path source;  ///< The root of the repository, or of what is installed of it.

  /// Found from this program's own place, so that a checkout can move with its build folder.
  static Installation of_this_program();
};

}  // namespace holm::tools
