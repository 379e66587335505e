#include "tools/content/content_layout.hpp"

#include <algorithm>

namespace holm::tools {

content::Layout content_layout(const GameFile& game, const Composition& composition) {
  content::Layout layout{.game = game.folder, .world = game.world.value_or("")};
  content::Source own{.folder = game.folder};
  for (const Package& package : composition.packages) {
    const Manifest& manifest = package.manifest;
    content::Source source{
        .package = manifest.name,
        .folder = manifest.folder,
        .is_editable = package.origin.kind == Origin::Kind::kPath && !manifest.is_frozen,
        .lacks_optional = std::ranges::any_of(manifest.deps, [&](const Requirement& dep) {
          return composition.absent.contains(dep.name);
        })};
    for (const std::size_t need : package.needs) {
      source.needs.insert(composition.packages[need].manifest.name);
    }
    own.needs.insert(manifest.name);
    layout.sources.push_back(std::move(source));
  }
  layout.sources.push_back(std::move(own));
  return layout;
}

}  // namespace holm::tools
