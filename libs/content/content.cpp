#include "libs/content/content.hpp"

#include <json/writer.h>

#include <algorithm>

#include "libs/content/records/collections.hpp"
#include "libs/content/records/defaults.hpp"
#include "libs/content/records/elsewhere.hpp"
#include "libs/content/records/lookups.hpp"
#include "libs/content/rename/journal.hpp"

namespace holm::content {
namespace {

// Two rules, or two branches of a schema, may find the same use.
void sort_uses(std::vector<Use>& uses) {
  const auto key = [](const Use& use) {
    return std::tie(use.where.document->path.native(), use.where.begin, use.collection);
  };
  std::ranges::sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
}

}  // namespace

std::optional<std::size_t> Records::find(const std::string& id) const {
  const auto found = positions.find(id);
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

std::vector<const Use*> Content::used_by(std::string_view collection, std::string_view id) const {
  std::vector<const Use*> found;
  for (const Use& use : uses) {
    if (use.id == id && use.collection == collection) found.push_back(&use);
  }
  return found;
}

Content load(Shelf& shelf, Reading reading, Problems earlier) {
  Content content;
  Findings findings{.problems = std::move(earlier)};
  content.schemas = read_schemas(shelf, findings.problems);
  for (const Problem& problem : findings.problems.all()) {
    if (!problem.is_warning) findings.blind_spots.push_back({problem});
  }
  Checker checker(content.schemas, findings);
  check_samples(content.schemas, checker);
  const std::set<std::string> partial =
      read_collections(shelf, reading, checker, findings, content);
  search_scenes(shelf, content.schemas, checker, findings);
  search_files(shelf, content.schemas, checker, findings);
  content.history = read_history(shelf, findings.problems);

  content.problems = std::move(findings.problems);
  content.uses = std::move(findings.uses);
  content.blind_spots = std::move(findings.blind_spots);
  content.documents = shelf.documents();
  sort_uses(content.uses);
  look_up_ids(partial, content);
  look_up_assets(shelf.layout(), findings.assets, content.problems);
  content.problems.sort();
  return content;
}

Content load(const Layout& layout, Reading reading) {
  Problems problems;
  const Turn turn(layout, Turn::For::kReading, problems);
  Shelf shelf(layout);
  return load(shelf, reading, std::move(problems));
}

CheckedEffects check_effects(const Schemas& schemas, std::string json) {
  const Document document("", std::move(json), Document::Format::kJson);
  Findings findings;
  if (document.fault) findings.problems.add(*document.fault);
  if (!document.fault) {
    Checker(schemas, findings)
        .check({.kind = Shape::Kind::kEffects}, document.root(), {&document, "", "effects"});
  }
  CheckedEffects checked{.list = document.root(), .uses = std::move(findings.uses)};
  for (Use& use : checked.uses) use.where = {};
  for (const Problem& problem : findings.problems.all()) {
    if (!problem.is_warning) checked.faults.push_back(problem.text());
  }
  if (checked.faults.empty()) Completer(schemas).complete_effects(checked.list);
  return checked;
}

std::string canonical_text(const Json::Value& value) {
  Json::StreamWriterBuilder builder;
  builder["indentation"] = "";
  builder["emitUTF8"] = true;
  return Json::writeString(builder, value);
}

}  // namespace holm::content
