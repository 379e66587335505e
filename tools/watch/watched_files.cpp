#include "tools/watch/watched_files.hpp"

#include "libs/content/layout.hpp"
#include "tools/fetch/registry.hpp"
#include "tools/prepare/models/asset_files.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {

WatchedFiles::WatchedFiles(fs::path game_folder)
    : game_folder_(std::move(game_folder)),
      files_{game_folder_ / "game.toml", game_folder_ / kLockName,
             game_folder_ / "data/actions.json"},
      trees_{game_folder_ / "scenes", game_folder_ / "prefabs", game_folder_ / "schemas"},
      patterns_{"plugins/*"} {}

WatchedFiles::WatchedFiles(const InstalledGame& game) : WatchedFiles(game.file.folder) {
  if (game.file.world) files_.insert(*game.file.world);
  for (const PluginEntry& entry : game.file.plugins) {
    if (!entry.git) patterns_.insert(entry.word.text);
  }
  for (std::size_t i = 0; i < game.builds.size(); ++i) {
    add_package(game.composition.packages[i], game.builds[i]);
  }
}

void WatchedFiles::add_package(const Package& package, const Build& build) {
  const Manifest& manifest = package.manifest;
  if (manifest.is_frozen) return;
  trees_.insert(manifest.folder);
  for (const Requirement& dependency : manifest.deps) {
    if (dependency.path) files_.insert(*dependency.path / kManifestName);
  }
  for (const auto* command : {&manifest.build, &manifest.run}) {
    for (const std::string& word : *command) {
      if (word.starts_with('/')) files_.insert(word);
    }
  }
  for (const StoredBuild* stored : {&build.stored, &build.library}) {
    files_.insert(stored->inputs.begin(), stored->inputs.end());
  }
}

void WatchedFiles::add(const WatchedFiles& other) {
  files_.insert(other.files_.begin(), other.files_.end());
  trees_.insert(other.trees_.begin(), other.trees_.end());
  patterns_.insert(other.patterns_.begin(), other.patterns_.end());
}

WatchedFiles::Listing WatchedFiles::list() const {
  Listing listing{.files = files_, .folders = trees_};
  listing.folders.insert(game_folder_ / "plugins");
  for (const fs::path& tree : trees_) {
    if (std::error_code ignored; !fs::is_directory(tree, ignored)) continue;
    try {
      for (const fs::path& file : package_files(tree)) listing.files.insert(tree / file);
    } catch (const fs::filesystem_error&) {
      // A folder has just gone, which the next listing will show; or the build will say why not.
      listing.files.insert(tree / kManifestName);
    }
  }
  // Models are scenes too. Plugins look after the other assets themselves.
  listing.folders.insert(game_folder_ / "assets");
  for (const fs::path& file : content::files_under(game_folder_ / "assets")) {
    if (is_model_name(file.native())) listing.files.insert(file);
    listing.folders.insert(file.parent_path());
  }
  for (const fs::path& pattern : patterns_) {
    for (const fs::path& folder : match_folders(game_folder_, pattern)) {
      listing.files.insert(folder / kManifestName);
    }
  }
  // `holm add` may bring what the game lacks.
  if (const fs::path registry = registry_of_user(); !registry.empty()) {
    for (const fs::path& folder : match_folders(registry, "*/*")) {
      listing.files.insert(folder / kManifestName);
    }
  }
  for (const fs::path& file : listing.files) listing.folders.insert(file.parent_path());
  return listing;
}

}  // namespace holm::tools
