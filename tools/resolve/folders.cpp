#include "tools/resolve/folders.hpp"

#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdio>

#include "tools/resolve/manifest.hpp"

namespace holm::tools {
namespace {

// Hidden, or left by an editor or an interpreter.
bool is_ignored_name(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') ||
         (name.starts_with('#') && name.ends_with('#')) || name == "__pycache__";
}

void collect_files(const fs::path& root, const fs::path& inner, std::vector<fs::path>& above,
                   std::vector<fs::path>& files) {
  // Links are followed, but not in circles.
  fs::path real = fs::canonical(root / inner);
  if (std::ranges::count(above, real) > 0) return;
  above.push_back(std::move(real));
  for (const fs::directory_entry& entry : fs::directory_iterator(root / inner)) {
    const std::string name = entry.path().filename();
    if (is_ignored_name(name)) continue;
    std::error_code ignored;
    if (entry.is_regular_file(ignored)) {
      files.push_back(inner / name);
    } else if (entry.is_directory(ignored) && !has_manifest(entry.path()) &&
               !(inner.empty() && (name == "build" || name == "target"))) {
      collect_files(root, inner / name, above, files);
    }
  }
  above.pop_back();
}

}  // namespace

std::vector<fs::path> match_folders(const fs::path& base, const fs::path& pattern) {
  std::vector<fs::path> matches{base};
  std::error_code ignored;
  for (const fs::path& part : pattern) {
    std::vector<fs::path> next;
    for (const fs::path& folder : matches) {
      if (fs::is_directory(folder / part, ignored)) {
        next.push_back(folder / part);
        continue;
      }
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.is_directory(ignored) &&
            ::fnmatch(part.c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0) {
          next.push_back(entry.path());
        }
      }
    }
    matches = std::move(next);
  }
  std::ranges::sort(matches);
  return matches;
}

bool has_manifest(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / kManifestName, ignored);
}

std::vector<fs::path> package_files(const fs::path& folder) {
  std::vector<fs::path> above;
  std::vector<fs::path> files;
  collect_files(folder, {}, above, files);
  std::ranges::sort(files);
  return files;
}

void copy_files(const fs::path& from, const std::vector<fs::path>& files, const fs::path& to) {
  for (const fs::path& file : files) {
    fs::create_directories((to / file).parent_path());
    fs::copy_file(from / file, to / file, fs::copy_options::overwrite_existing);
  }
}

void replace_folder(const fs::path& folder, const fs::path& staged) {
  if (::renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) {
    fs::remove_all(staged);
    return;
  }
  fs::remove_all(folder);
  fs::create_directories(folder.parent_path());
  fs::rename(staged, folder);
}

}  // namespace holm::tools
