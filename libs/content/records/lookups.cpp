#include "libs/content/records/lookups.hpp"

#include <absl/strings/str_cat.h>

#include "libs/content/text_library.hpp"
#include "libs/text/spell_checker.hpp"

namespace holm::content {

void look_up_ids(const std::set<std::string>& partial, Content& content) {
  std::map<std::string, text::SpellChecker> checkers;
  for (const Use& use : content.uses) {
    const auto records = content.records.find(use.collection);
    if (records == content.records.end() || records->second.find(use.id)) continue;
    if (partial.contains(use.collection)) continue;
    if (!checkers.contains(use.collection)) {
      std::vector<std::string> ids;
      for (const Record& record : records->second.all) ids.push_back(record.id);
      checkers.try_emplace(use.collection, std::move(ids));
    }
    const std::string& meant = checkers.at(use.collection).suggest(use.id);
    content.diagnostics.add(
        {use.where.place(), "reference",
         absl::StrCat(
             use.column > 0 ? absl::StrCat("column ", use.column, " of the condition: ") : "",
             "no ", quote(use.id), " in ", use.collection),
         meant.empty() ? absl::StrCat("add it to data/", use.collection, ".json") : meant});
  }
}

void look_up_assets(const Layout& layout, const std::vector<AssetUse>& assets,
                    Diagnostics& diagnostics) {
  if (assets.empty()) return;
  std::set<std::string> paths;
  for (const Source& source : layout.sources) {
    for (const fs::path& file : files_under(source.folder / "assets")) {
      paths.insert(file.lexically_relative(source.folder / "assets"));
    }
  }
  text::SpellChecker checker({paths.begin(), paths.end()});
  for (const AssetUse& asset : assets) {
    if (paths.contains(asset.path) || is_drawn_image(asset.path)) continue;
    std::string path = fs::path(asset.path).lexically_normal();
    if (paths.contains(path)) continue;
    if (path.starts_with("assets/")) path.erase(0, path.find('/') + 1);
    const std::string& meant = checker.suggest(path);
    diagnostics.add(
        {asset.where.place(), "asset", "no asset " + quote(asset.path),
         meant.empty() ? "put the file in assets/, and give its path from there" : meant,
         asset.is_in_scene});
  }
}

}  // namespace holm::content
