#include "tools/packages/game_wants.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/layout.hpp"
#include "tools/packages/folders.hpp"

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

GameWants::GameWants(const GameFile& game, const fs::path& shipped, Offers& offers,
                     Mistakes& mistakes)
    : game_(game), offers_(offers), mistakes_(mistakes) {
  const std::size_t before = mistakes.count();
  add(offers.in_folder(shipped / "core"), {"game.toml"});
  if (content::has_content(game.folder)) add_named({.word = {kContentPackage, {"game.toml"}}});
  for (const PluginEntry& entry : game.plugins) {
    if (!entry.git && is_path(entry.word.text)) {
      add_matches(entry.word);
    } else {
      add_named(entry);
    }
  }
  has_every_entry &= game.lists_plugins_rightly && mistakes.count() == before;
}

void GameWants::add_matches(const Word& entry) {
  const std::vector<fs::path> folders = match_folders(game_.folder, entry.text);
  // Version control drops an empty plugins/ folder, which must not break the usual entry.
  if (folders.empty() && entry.text != "plugins/*") {
    std::vector<std::string> known{"plugins/*"};
    for (const fs::path& folder : match_folders(game_.folder, "plugins/*")) {
      known.push_back(shorten(folder, game_.folder));
    }
    mistakes_.add(entry.place,
                  absl::StrCat("no folder matches ", quote(entry.text), "; ",
                               suggest(entry.text, known, "give a path from the game's folder")));
  }
  std::vector<const Offer*> found;
  for (const fs::path& folder : folders) {
    if (has_manifest(folder)) {
      found.push_back(&offers_.in_folder(folder));
    } else if (!is_glob(entry.text) || looks_like_a_package(folder)) {
      mistakes_.add(entry.place, shorten(folder, game_.folder).string() +
                                     " has no manifest.toml; add one with the package's name");
    }
  }
  std::ranges::stable_sort(found, {}, [](const Offer* offer) { return offer->manifest.name; });
  for (const Offer* offer : found) add(*offer, entry.place);
}

void GameWants::add_named(const PluginEntry& entry) {
  std::optional<Requirement> wanted = read_requirement(entry.word, mistakes_);
  if (!wanted) return;
  wanted->git = entry.git;
  const Requirement& requirement = requirements_.emplace_back(std::move(*wanted));
  const Pin& pin = offers_.pin(requirement, nullptr);
  if (!pin.fault.empty()) return mistakes_.add(requirement.place, pin.fault);
  wants.push_back({&requirement, nullptr, pin.offer});
}

void GameWants::add(const Offer& offer, const Place& place) {
  requirements_.push_back({.name = offer.manifest.name, .place = place});
  wants.push_back({&requirements_.back(), nullptr, &offer});
  has_every_entry &= !offer.is_misread;
}

}  // namespace holm::tools
