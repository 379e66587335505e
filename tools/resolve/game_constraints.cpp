#include "tools/resolve/game_constraints.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/layout.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

bool is_glob(const std::string& text) { return text.find_first_of("*?[") != std::string::npos; }

bool is_path(const std::string& text) {
  const std::string name = text.substr(0, text.find('@'));
  return text.find_first_of("/\\") != std::string::npos || name.starts_with('.') || is_glob(name);
}

bool looks_like_a_package(const fs::path& folder) {
  return std::ranges::any_of(package_files(folder), [](const fs::path& file) {
    return file.extension() == ".cpp" || file.extension() == ".toml" || file == "plugin.py";
  });
}

}  // namespace

GameConstraints::GameConstraints(const GameFile& game, const fs::path& shipped, PackageIndex& index,
                                 ErrorList& errors)
    : game_(game), index_(index), errors_(errors) {
  const std::size_t before = errors.count();
  add(index.in_folder(shipped / "core"), {"game.toml"});
  if (content::has_content(game.folder)) add_named({.word = {kContentPackage, {"game.toml"}}});
  for (const PluginEntry& entry : game.plugins) {
    if (!entry.git && is_path(entry.word.text)) {
      add_matches(entry.word);
    } else {
      add_named(entry);
    }
  }
  has_every_entry &= game.is_plugin_list_valid && errors.count() == before;
}

void GameConstraints::add_matches(const LocatedText& entry) {
  const std::vector<fs::path> folders = match_folders(game_.folder, entry.text);
  // Version control drops an empty plugins/ folder, which must not break the usual entry.
  if (folders.empty() && entry.text != "plugins/*") {
    std::vector<std::string> known{"plugins/*"};
    for (const fs::path& folder : match_folders(game_.folder, "plugins/*")) {
      known.push_back(shorten(folder, game_.folder));
    }
    errors_.add(entry.place,
                absl::StrCat("no folder matches ", quote(entry.text), "; ",
                             suggest(entry.text, known, "give a path from the game's folder")));
  }
  std::vector<const Candidate*> found;
  for (const fs::path& folder : folders) {
    if (has_manifest(folder)) {
      found.push_back(&index_.in_folder(folder));
    } else if (!is_glob(entry.text) || looks_like_a_package(folder)) {
      errors_.add(entry.place, shorten(folder, game_.folder).string() +
                                   " has no manifest.toml; add one with the package's name");
    }
  }
  std::ranges::stable_sort(found, {},
                           [](const Candidate* candidate) { return candidate->manifest.name; });
  for (const Candidate* candidate : found) add(*candidate, entry.place);
}

void GameConstraints::add_named(const PluginEntry& entry) {
  std::optional<Requirement> wanted = read_requirement(entry.word, errors_);
  if (!wanted) return;
  wanted->git = entry.git;
  const Requirement& requirement = requirements_.emplace_back(std::move(*wanted));
  const Pin& pin = index_.pin(requirement, nullptr);
  if (!pin.error.empty()) return errors_.add(requirement.place, pin.error);
  constraints.push_back({&requirement, nullptr, pin.candidate});
}

void GameConstraints::add(const Candidate& candidate, const Place& place) {
  requirements_.push_back({.name = candidate.manifest.name, .place = place});
  constraints.push_back({&requirements_.back(), nullptr, &candidate});
  has_every_entry &= !candidate.has_errors;
}

}  // namespace holm::tools
