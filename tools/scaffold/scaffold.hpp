// New games and packages, from the files in templates/. Nothing here overwrites a file.
#pragma once

#include <string>

#include "tools/os/file.hpp"
#include "tools/os/installation.hpp"

namespace holm::tools {

/// The name of the package that a new game begins with.
inline constexpr const char* kFirstPackage = "welcome";

/// `language` is "cpp", "rust" or "python"; any other is a UsageError. `folder` may exist.
void make_game(const fs::path& folder, const std::string& language, const Installation& holm);

/// Makes `parent`/`name`, whole or not at all. A name that no package may have is a UsageError.
void make_package(const fs::path& parent, const std::string& name, const std::string& language,
                  const Installation& holm);

}  // namespace holm::tools
