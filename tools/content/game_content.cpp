#include "tools/content/game_content.hpp"

#include <algorithm>

#include "tools/content/content_layout.hpp"
#include "tools/content/content_size.hpp"
#include "tools/content/promises.hpp"
#include "tools/content/schema_copy.hpp"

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
  content::Problems problems;
  return content::read_schemas(content_layout(game, composition), problems);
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

void specify_content(ReadyGame& game, Mistakes& mistakes) {
  const std::optional<std::size_t> position = content_position(game.composition);
  if (!position || !game.builds[*position].has_code()) return;
  Build& build = game.builds[*position];
  const content::Layout layout = content_layout(game.file, game.composition);
  content::Problems problems;
  const content::Schemas schemas = content::read_schemas(layout, problems);
  const std::vector<ContentType> types = content_types(schemas, build.declarations);
  for (const ContentType& each : types) {
    *game.spec.add_types() = each.type;
    game.types.push_back(each.type);
  }
  const std::size_t before = mistakes.count();
  check_promises(layout, schemas, types, game.builds, mistakes);
  // The game will be refused, and the kernel's complaint about the same systems would add nothing.
  if (mistakes.count() > before) return;
  build.plugin.add_environment("HOLM_CONTENT=" + copy_schemas(layout).string());
}

content::Content read_content(const GameFile& game, const Composition& composition) {
  content::Content found = content::load(content_layout(game, composition));
  check_size(found);
  return found;
}

void check_content(ReadyGame& game, Mistakes& mistakes) {
  if (!content_position(game.composition)) return;
  const content::Content found = read_content(game.file, game.composition);
  if (found.problems.faults() > 0) mistakes.add_report(found.problems.report());
  for (content::Problem problem : found.problems.all()) {
    // Whoever shows it says that it is a warning.
    if (std::exchange(problem.is_warning, false)) game.warnings.push_back(problem.text());
  }
}

}  // namespace holm::tools
