#include "tools/prepare/content_spec.hpp"

#include <utility>

#include "tools/content/content_layout.hpp"
#include "tools/content/game_content.hpp"
#include "tools/content/schema_copy.hpp"
#include "tools/prepare/schema_requirements.hpp"

namespace holm::tools {

void specify_content(ReadyGame& game, ErrorList& errors) {
  const std::optional<std::size_t> position = content_position(game.composition);
  if (!position || !game.builds[*position].has_code()) return;
  Build& build = game.builds[*position];
  const content::Layout layout = content_layout(game.file, game.composition);
  Diagnostics diagnostics;
  const content::Schemas schemas = content::read_schemas(layout, diagnostics);
  const std::vector<ContentType> types = content_types(schemas, build.declarations);
  for (const ContentType& each : types) {
    *game.spec.add_types() = each.type;
    game.types.push_back(each.type);
  }
  const std::size_t before = errors.count();
  check_schema_requirements(layout, schemas, types, game.builds, errors);
  // The game will be refused, and the kernel's error about the same systems would add nothing.
  if (errors.count() > before) return;
  build.plugin.add_environment("HOLM_CONTENT=" + copy_schemas(layout).string());
}

void check_content(ReadyGame& game, ErrorList& errors) {
  if (!content_position(game.composition)) return;
  const content::Content found = read_content(game.file, game.composition);
  if (found.diagnostics.error_count() > 0) errors.add_report(found.diagnostics.report());
  for (Diagnostic diagnostic : found.diagnostics.all()) {
    // Whoever shows it says that it is a warning.
    if (std::exchange(diagnostic.is_warning, false)) game.warnings.push_back(diagnostic.text());
  }
}

}  // namespace holm::tools
