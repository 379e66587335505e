#include "tools/prepare/map_check.hpp"

#include <re2/re2.h>

#include <set>

#include "libs/tiled/reader.hpp"
#include "tools/prepare/models/asset_files.hpp"

namespace holm::tools {

Diagnostics check_maps(const InstalledGame& game, const content::Content& content) {
  const std::map<std::string, AssetFile> assets = find_assets(game.file, game.composition);
  const auto find_asset = [&](const std::string& name) {
    const auto found = assets.find(name);
    return found == assets.end() ? fs::path() : found->second.path;
  };
  std::set<std::string> named;
  for (const content::AssetUse& use : content.assets)
    named.insert(fs::path(use.path).lexically_normal());

  Diagnostics found;
  for (const auto& [name, asset] : assets) {
    if (!tiled::is_map(name) || !(named.contains(name) || asset.package.empty())) continue;
    std::vector<std::string> faults;
    try {
      faults = tiled::read_map(name, find_asset).warnings;
    } catch (const tiled::MapError& error) {
      faults = {error.what()};
    }
    for (const std::string& fault : faults) {
      static const RE2 kPlaced(R"((?s)(.*?):(\d+): (.*))");
      Place place{asset.path};
      std::string message = fault;
      RE2::FullMatch(fault, kPlaced, &place.file, &place.line, &message);
      place.file = shorten(place.file, game.file.folder);
      Diagnostic diagnostic = Diagnostic::of(place, "asset", message);
      diagnostic.is_warning = !named.contains(name);
      found.add(std::move(diagnostic));
    }
  }
  found.sort();
  return found;
}

}  // namespace holm::tools
