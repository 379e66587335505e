#include "libs/content/records/external_uses.hpp"

#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include <algorithm>

#include "libs/content/documents/document_cache.hpp"

namespace holm::content {
namespace {

using Scope = ReferenceRule::Scope;

std::string without_package(const std::string& type) { return type.substr(type.find('.') + 1); }

void search_table(const Json::Value* table, const std::vector<const ReferenceRule*>& rules,
                  const std::set<std::string>& shadowed, const Document& scene, Checker& checker) {
  if (table == nullptr) return;
  for (const ReferenceRule* rule : rules) {
    for (const std::string& name : {rule->subject, without_package(rule->subject)}) {
      const Json::Value* value = member_of(*table, name);
      if (value == nullptr) continue;
      if (name != rule->subject && shadowed.contains(scene.source.package + ' ' + rule->subject))
        continue;
      checker.apply(*rule, *value, {.document = &scene, .field = name});
    }
  }
}

std::vector<fs::path> scenes_of(const Source& source, const Layout& layout) {
  std::vector<fs::path> paths = files_under(source.folder / "prefabs", ".json");
  std::ranges::copy(files_under(source.folder / "scenes", ".json"), std::back_inserter(paths));
  const fs::path world = layout.world.lexically_normal();
  const auto has_world = [&](const Source& each) {
    return world.string().starts_with((each.folder / "scenes/").string()) ||
           world.string().starts_with((each.folder / "prefabs/").string());
  };
  if (source.package.empty() && !world.empty() && std::ranges::none_of(layout.sources, has_world)) {
    paths.push_back(world);
  }
  return paths;
}

std::vector<fs::path> files_matching(const fs::path& folder, const std::string& pattern) {
  const std::size_t wild = pattern.find_first_of("*?[");
  if (std::error_code ignored; wild == std::string::npos) {
    if (!fs::is_regular_file(folder / pattern, ignored)) return {};
    return {folder / pattern};
  }
  std::vector<fs::path> paths =
      files_under(folder / fs::path(pattern.substr(0, wild)).parent_path());
  std::erase_if(paths, [&](const fs::path& path) {
    return ::fnmatch(pattern.c_str(), path.lexically_relative(folder).c_str(), 0) != 0;
  });
  return paths;
}

}  // namespace

void check_samples(const Schemas& schemas, Checker& checker) {
  each_root(schemas, [&](const Shape& root) {
    const bool is_effect = std::ranges::any_of(
        schemas.effects, [&](const EffectKind& effect) { return &effect.shape == &root; });
    each_shape(root, [&](const Shape& shape) {
      for (const auto& [document, value] : shape.samples) {
        if (value->isNull()) continue;
        checker.check(shape, *value,
                      {.document = document,
                       .field = "default",
                       .may_be_blank = true,
                       .is_effects_default = is_effect});
      }
    });
  });
}

void search_scenes(DocumentCache& cache, const Schemas& schemas, Checker& checker,
                   Findings& findings) {
  std::vector<const ReferenceRule*> rules;
  for (const auto& rule : schemas.rules) {
    if (rule->scope == Scope::kType) rules.push_back(rule.get());
  }
  if (rules.empty()) return;
  const std::set<std::string> shadowed =
      absl::StrSplit(read_bytes(cache.layout().game / kShadowedTypesFile).value_or(""), '\n');
  std::size_t first_asset = findings.assets.size();
  for (const Source& source : cache.layout().sources) {
    for (const fs::path& path : scenes_of(source, cache.layout())) {
      // Scenes can be huge, and most have none of the types.
      const std::optional<std::string> bytes = cache.bytes_of(path);
      const auto has = [&](const std::string& text) { return bytes->find(text) != bytes->npos; };
      if (bytes && !has("\\u") && !has({'\0'}) &&
          std::ranges::none_of(rules, [&](const ReferenceRule* rule) {
            return has(without_package(rule->subject) + '"');
          })) {
        continue;
      }
      const Document& scene = cache.read(path, source);
      // It is for the reader of scenes to report.
      if (scene.error) findings.unread_texts.push_back({*scene.error});
      search_table(member_of(scene.root(), "resources"), rules, shadowed, scene, checker);
      if (const Json::Value* entities = member_of(scene.root(), "entities")) {
        for (const Json::Value& entity : *entities) {
          search_table(member_of(entity, "components"), rules, shadowed, scene, checker);
        }
      }
    }
  }
  while (first_asset < findings.assets.size()) findings.assets[first_asset++].is_in_scene = true;
}

void search_files(DocumentCache& cache, const Schemas& schemas, Checker& checker,
                  Findings& findings) {
  for (const auto& rule : schemas.rules) {
    if (rule->scope != Scope::kFiles) continue;
    const std::string& pattern = rule->subject;
    for (const Source& source : cache.layout().sources) {
      for (const fs::path& path : files_matching(source.folder, pattern)) {
        const Document& file = cache.read(path, source, Document::Format::kText);
        if (file.error) {
          findings.add_unread(*file.error, std::nullopt);
        } else {
          checker.apply(*rule, DecodedText(file));
        }
      }
    }
  }
}

}  // namespace holm::content
