#include "libs/content/layout.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "libs/text/json_text.hpp"

namespace holm::content {
namespace {

bool is_litter(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') || name.starts_with('#') ||
         utf8_length(name) < name.size();
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void collect(const fs::path& folder, const std::string& extension, std::vector<fs::path>& above,
             std::vector<fs::path>& files) {
  // Links are followed, but not in circles.
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (error || std::ranges::count(above, real) > 0) return;
  const bool is_top = is_there(folder / "game.toml") || is_there(folder / "manifest.toml");
  if (is_top && !above.empty()) return;
  above.push_back(std::move(real));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (is_litter(name) || (is_top && (name == "build" || name == "target"))) continue;
    if (entry.is_directory(error)) {
      collect(entry.path(), extension, above, files);
    } else if (name.ends_with(extension) && entry.is_regular_file(error)) {
      files.push_back(entry.path());
    }
  }
  above.pop_back();
}

}  // namespace

std::string Layout::shown(const fs::path& path) const {
  const fs::path relative = path.lexically_relative(game);
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::vector<fs::path> files_under(const fs::path& folder, const std::string& extension) {
  std::vector<fs::path> above;
  std::vector<fs::path> files;
  collect(folder, extension, above, files);
  // As text, so that items.json comes before the folder items.
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
}

std::string stamp_of(const std::vector<fs::path>& files) {
  std::string stamp;
  for (const fs::path& file : files) {
    struct stat status = {};
    if (::stat(file.c_str(), &status) != 0) continue;
    stamp += file.string();
    for (const std::int64_t number : {static_cast<std::int64_t>(status.st_ino), status.st_size,
                                      status.st_ctim.tv_sec, status.st_ctim.tv_nsec}) {
      stamp += ' ' + std::to_string(number);
    }
  }
  return stamp;
}

bool has_content(const fs::path& folder) {
  const auto defines = [](const fs::path& file) { return file.filename() != "references.json"; };
  return std::ranges::any_of(files_under(folder / "schemas", ".json"), defines) ||
         is_there(folder / "data/actions.json") || is_there(folder / "data/actions");
}

}  // namespace holm::content
