#include "tools/editor/server/content/add_ons.hpp"

#include <absl/strings/str_cat.h>

#include <holm/polling/file_stamp.hpp>

#include "tools/editor/server/content/catalogue.hpp"

namespace holm::editor {

AddOns find_add_ons(const content::Layout& layout, const content::Schemas& schemas) {
  AddOns found;
  for (const content::Source& source : layout.sources) {
    const fs::path folder = source.folder / "editor";
    const std::vector<fs::path> files = content::files_under(folder, ".js");
    // A browser loads a module once, so an edit gives them all new addresses.
    std::string stamps;
    for (const fs::path& file : files) {
      if (const auto stamp = polling::FileStamp::of(file)) stamps += file.string() + stamp->text();
    }
    const std::size_t edition = std::hash<std::string>()(stamps);
    for (const fs::path& file : files) {
      if (!is_within(file, source.folder)) continue;
      const fs::path inner = file.lexically_relative(folder);
      const AddOn script{source.package, inner.stem(),
                         absl::StrCat("add-ons/", absl::Hex(edition), "/", inner.string()), file};
      found.scripts.push_back(script);
      if (inner.parent_path() == "panels") found.panels.push_back(script);
      const content::EffectKind* effect = schemas.effect(script.name);
      if (inner.parent_path() == "effects" && effect != nullptr &&
          effect->package == source.package)
        found.effects.push_back(script);
    }
  }
  return found;
}

}  // namespace holm::editor
