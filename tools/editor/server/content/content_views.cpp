#include "tools/editor/server/content/content_views.hpp"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>
#include <list>

#include "libs/content/records/collections.hpp"
#include "tools/editor/server/content/add_ons.hpp"
#include "tools/editor/server/content/record_changes.hpp"
#include "tools/editor/server/content/shape_json.hpp"
#include "tools/game/text/json_values.hpp"

namespace holm::editor {
namespace {

using tools::list_of;
using tools::object;

constexpr std::size_t kMostListed = 1000;
constexpr std::size_t kMostWords = 16;

Json::Value place_json(const Catalogue& catalogue, const text::Place& place) {
  Json::Value json = object({{"file", place.file}, {"line", place.line}});
  if (const RecordLocation location = catalogue.locate(place); location.entry != nullptr) {
    json["record"] = object({{"collection", location.entry->collection->name},
                             {"id", location.entry->id},
                             {"path", location.path}});
  }
  return json;
}

Json::Value diagnostic_json(const Catalogue& catalogue, const text::Diagnostic& diagnostic) {
  Json::Value json = place_json(catalogue, diagnostic.place);
  json["message"] = diagnostic.message();
  json["warning"] = diagnostic.is_warning;
  return json;
}

Json::Value add_on_json(const AddOn& add_on) {
  return object({{"package", add_on.package}, {"name", add_on.name}, {"url", add_on.url}});
}

Json::Value assets_json(const content::Layout& layout) {
  std::set<std::string> paths;
  for (const content::Source& source : layout.sources) {
    for (const fs::path& file : content::files_under(source.folder / "assets"))
      paths.insert(file.lexically_relative(source.folder / "assets"));
  }
  return list_of(paths);
}

bool holds(const content::Document& document, const Json::Value& value, const RE2& word) {
  if (value.isString()) return RE2::PartialMatch(value.asString(), word);
  if (value.isNumeric()) return RE2::PartialMatch(std::string(document.typed(value)), word);
  return std::any_of(value.begin(), value.end(),
                     [&](const Json::Value& inner) { return holds(document, inner, word); });
}

std::list<RE2> compile(const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (words.size() > kMostWords) throw tools::Error("a search has at most 16 words");
  RE2::Options options(RE2::Quiet);
  options.set_literal(true);
  options.set_case_sensitive(false);
  std::list<RE2> patterns;
  for (const std::string& word : words) patterns.emplace_back(word, options);
  return patterns;
}

}  // namespace

Json::Value game_json(Workspace& workspace) {
  const Catalogue& catalogue = workspace.refresh();
  const content::Schemas& schemas = catalogue.content.schemas;
  const auto shown = [&](const fs::path& path) { return catalogue.layout.shown(path); };
  const auto collection_json = [&](const content::Collection& collection) {
    return object({{"name", collection.name},
                   {"package", collection.package},
                   {"count", catalogue.entries(collection).size()},
                   {"files", list_of(files_for_new_record(catalogue, collection), shown)},
                   {"shape", shape_json(content::whole_shape(collection))}});
  };
  const auto effect_json = [](const content::EffectKind& effect) {
    return object({{"name", effect.name}, {"shape", shape_json(effect.shape)}});
  };
  const std::vector<text::Diagnostic>& all = catalogue.content.diagnostics.all();
  Json::Value diagnostics(Json::arrayValue);
  if (!workspace.error().empty())
    diagnostics.append(object({{"message", workspace.error()}, {"warning", false}}));
  const std::size_t count = all.size() + diagnostics.size();
  for (std::size_t i = 0; i < std::min(all.size(), kMostListed); ++i)
    diagnostics.append(diagnostic_json(catalogue, all[i]));
  const AddOns add_ons = find_add_ons(catalogue.layout, schemas);
  return object({{"name", workspace.name()},
                 {"folder", fs::weakly_canonical(catalogue.layout.game).string()},
                 {"revision", workspace.revision()},
                 {"collections", list_of(schemas.collections, collection_json)},
                 {"effects", list_of(schemas.effects, effect_json)},
                 {"assets", assets_json(catalogue.layout)},
                 {"problems", diagnostics},
                 {"problem_count", count},
                 {"panels", list_of(add_ons.panels, add_on_json)},
                 {"effect_editors", list_of(add_ons.effects, add_on_json)},
                 {"undo", workspace.next_undo()},
                 {"redo", workspace.next_redo()}});
}

Json::Value record_json(const Catalogue& catalogue, const Entry& entry) {
  const Part& own = entry.parts.front();
  Json::Value json = place_json(catalogue, own.document->place(*own.value));
  json["value"] = entry.value();
  json["version"] = Catalogue::version(entry);
  json["locked"] = tools::or_null(catalogue.why_locked(own.document->path).value_or(""));

  std::vector<std::string> fields = json["value"].getMemberNames();
  for (const content::Field& field : content::whole_shape(*entry.collection).fields)
    fields.push_back(field.name);
  std::erase_if(fields, [&](const std::string& field) {
    return catalogue.why_locked(file_for_field(catalogue, entry, field)).has_value();
  });
  json["open_fields"] = list_of(fields);

  std::vector<text::Place> uses = uses_of(catalogue, entry);
  json["use_count"] = uses.size();
  uses.resize(std::min(uses.size(), kMostListed));
  json["uses"] = list_of(uses, [&](const auto& place) { return place_json(catalogue, place); });
  Json::Value& diagnostics = json["problems"] = Json::arrayValue;
  for (const text::Diagnostic& diagnostic : catalogue.content.diagnostics.all()) {
    if (catalogue.locate(diagnostic.place).entry == &entry)
      diagnostics.append(diagnostic_json(catalogue, diagnostic));
  }
  return json;
}

Json::Value records_json(const Catalogue& catalogue, const RecordSearch& search) {
  const std::list<RE2> words = compile(search.words);
  if (!search.collection.empty()) static_cast<void>(catalogue.collection(search.collection));
  std::vector<const Entry*> found;
  for (const content::Collection& collection : catalogue.content.schemas.collections) {
    if (!search.collection.empty() && search.collection != collection.name) continue;
    for (const Entry& entry : catalogue.entries(collection)) {
      const auto has = [&](const RE2& word) {
        return std::ranges::any_of(entry.parts, [&](const Part& part) {
          return holds(*part.document, *part.value, word);
        });
      };
      if (std::ranges::all_of(words, has)) found.push_back(&entry);
    }
  }
  std::ranges::stable_partition(found, [&](const Entry* entry) {
    return std::ranges::all_of(words,
                               [&](const RE2& word) { return RE2::PartialMatch(entry->id, word); });
  });
  std::ranges::stable_partition(found,
                                [&](const Entry* entry) { return entry->id == search.words; });
  found.resize(std::min(found.size(), search.limit));
  return list_of(found, [&](const Entry* entry) {
    Json::Value json = object(
        {{"collection", entry->collection->name}, {"id", entry->id}, {"label", entry->label()}});
    if (search.with_values) json["value"] = entry->value();
    return json;
  });
}

}  // namespace holm::editor
