// The user's registry: a copy of each package that was added, in NAME/VERSION.
#pragma once

#include <string>
#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

/// holm/registry in XDG_DATA_HOME, which may not exist yet. Empty if the user has no home.
fs::path registry_of_user();

struct Registration {
  enum class Effect { kAdded, kReplaced, kUnchanged };

  std::string package;
  std::string version;
  fs::path folder;  ///< Of the copy.
  Effect effect = Effect::kAdded;
};

/// Adds the package in each of `sources`, or else the packages in its subfolders, and those that
/// they need by path. If one has an error, it throws and adds none. Unless `may_replace`, it is a
/// error for a registered version to have other content.
std::vector<Registration> register_packages(const fs::path& registry,
                                            const std::vector<fs::path>& sources, bool may_replace);

}  // namespace holm::tools
