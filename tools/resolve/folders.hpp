// Finding and moving packages, and their files, on disk. Hidden files and folders are never found.
#pragma once

#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

/// The folders that `pattern` names, in order. It starts from `base`, which may itself have
/// characters such as '[' in it.
std::vector<fs::path> match_folders(const fs::path& base, const fs::path& pattern);

bool has_manifest(const fs::path& folder);

/// The files of a package, relative to its folder and in order. That leaves out what tools make
/// there, and other packages inside it.
std::vector<fs::path> package_files(const fs::path& folder);

/// Copies `files` from one folder to the same places in another.
void copy_files(const fs::path& from, const std::vector<fs::path>& files, const fs::path& to);

/// Moves `staged` to `folder`, in one step where the file system allows, and removes what was
/// there.
void replace_folder(const fs::path& folder, const fs::path& staged);

}  // namespace holm::tools
