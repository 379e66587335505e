#include "tools/prepare/models/asset_files.hpp"

#include <absl/strings/ascii.h>

#include "libs/content/layout.hpp"

namespace holm::tools {

std::map<std::string, AssetFile> find_assets(const GameFile& game, const Composition& composition) {
  std::map<std::string, AssetFile> assets;
  const auto add = [&](const fs::path& folder, const std::string& package) {
    for (const fs::path& path : content::files_under(folder))
      assets[path.lexically_relative(folder)] = {package, path};
  };
  for (const Package& package : composition.packages)
    add(package.manifest.folder / "assets", package.manifest.name);
  add(game.folder / "assets", "");
  return assets;
}

bool is_model_name(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  return lower.ends_with(".glb") || lower.ends_with(".gltf");
}

}  // namespace holm::tools
