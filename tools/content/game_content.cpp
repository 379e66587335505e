#include "tools/content/game_content.hpp"

#include <algorithm>

#include "tools/content/content_layout.hpp"
#include "tools/content/content_size.hpp"

namespace holm::tools {

std::optional<std::size_t> content_position(const Composition& composition) {
  const auto found = std::ranges::find_if(composition.packages, [](const Package& package) {
    return package.manifest.name == kContentPackage &&
           content::has_content(package.manifest.folder);
  });
  if (found == composition.packages.end()) return std::nullopt;
  return found - composition.packages.begin();
}

std::optional<content::Schemas> schemas_of(const GameFile& game, const Composition& composition) {
  if (!content_position(composition)) return std::nullopt;
  Diagnostics diagnostics;
  return content::read_schemas(content_layout(game, composition), diagnostics);
}

v1::Declarations content_as_seen(const Package& package, const Composition& composition,
                                 const content::Schemas& schemas, v1::Declarations declared) {
  std::set<std::string> seen{package.manifest.name};
  if (package.origin.kind == Origin::Kind::kPath) seen.insert("");
  for (const std::size_t need : package.needs)
    seen.insert(composition.packages[need].manifest.name);
  std::vector<ContentType> types = content_types(schemas, declared);
  // They come in the game's order, on which no build may depend.
  std::ranges::sort(types, {}, [](const ContentType& each) { return each.type.name(); });
  for (ContentType& each : types) {
    if (seen.contains(each.package)) *declared.add_types() = std::move(each.type);
  }
  return declared;
}

content::Content read_content(const GameFile& game, const Composition& composition) {
  content::Content found = content::load(content_layout(game, composition));
  check_size(found);
  return found;
}

}  // namespace holm::tools
