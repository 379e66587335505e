#include "libs/content/layout.hpp"

#include <algorithm>

#include "libs/text/encoding.hpp"

namespace holm::content {
namespace {

bool is_ignored_name(const std::string& name) {
  return name.starts_with('.') || name.ends_with('~') || name.starts_with('#') ||
         !text::is_utf8(name);
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void collect(const fs::path& folder, const std::string& extension, std::vector<fs::path>& above,
             std::vector<fs::path>& files) {
  // RefResolver are followed, but not in circles.
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (error || std::ranges::count(above, real) > 0) return;
  const bool is_top = is_there(folder / "game.toml") || is_there(folder / "manifest.toml");
  if (is_top && !above.empty()) return;
  above.push_back(std::move(real));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (is_ignored_name(name) || (is_top && (name == "build" || name == "target"))) continue;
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

bool has_content(const fs::path& folder) {
  const auto defines = [](const fs::path& file) { return file.filename() != "references.json"; };
  return std::ranges::any_of(files_under(folder / "schemas", ".json"), defines) ||
         is_there(folder / "data/actions.json") || is_there(folder / "data/actions");
}

}  // namespace holm::content
