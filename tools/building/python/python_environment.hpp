// The virtual environments that Python plugins run in, which all games share.
//
// One has what Holm itself needs. A package with requirements gets another on top of that, named
// by a hash of them. Each appears whole, by a rename, and never changes.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/building/recipe/toolchain.hpp"

namespace holm::tools {

/// A requirements.txt, with the files beside it that it names.
struct PythonRequirements {
  fs::path folder;
  std::vector<fs::path> files;

  /// With no files if the folder has no requirements.txt.
  static PythonRequirements in(const fs::path& folder);
};

/// The folder that holds the package `holm`.
fs::path python_sdk(const Installation& holm);

class PythonEnvironment {
 public:
  /// Only works out where it is. Reads HOLM_PYTHON.
  PythonEnvironment(const fs::path& cache, const fs::path& sdk,
                    std::vector<PythonRequirements> requirements, bool with_pytest);

  [[nodiscard]] fs::path interpreter() const { return folder_ / "bin/python"; }
  /// Files that exist if the environment does, and are never newer than a build that needs it.
  [[nodiscard]] std::set<fs::path> marker_files() const;

  /// Makes what is missing. Other threads and processes may do so at the same time.
  void make(const fs::path& scratch, Toolchain& toolchain) const;

 private:
  void make_base(const fs::path& staged, Toolchain& toolchain) const;
  void make_layer(const fs::path& staged, const fs::path& scratch, Toolchain& toolchain) const;

  fs::path python_;
  fs::path sdk_;
  std::vector<PythonRequirements> requirements_;
  bool with_pytest_;
  fs::path base_;
  fs::path folder_;
};

}  // namespace holm::tools
