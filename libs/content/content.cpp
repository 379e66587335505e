#include "libs/content/content.hpp"

#include <algorithm>

#include "libs/content/records/collections.hpp"
#include "libs/content/records/external_uses.hpp"
#include "libs/content/records/lookups.hpp"
#include "libs/content/records/normalizer.hpp"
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

Content load(DocumentCache& cache, LoadMode mode, Diagnostics earlier) {
  Content content;
  Findings findings{.diagnostics = std::move(earlier)};
  content.schemas = read_schemas(cache, findings.diagnostics);
  for (const Diagnostic& diagnostic : findings.diagnostics.all()) {
    if (!diagnostic.is_warning) findings.unread_texts.push_back({diagnostic});
  }
  Checker checker(content.schemas, findings);
  check_samples(content.schemas, checker);
  const std::set<std::string> partial = read_collections(cache, mode, checker, findings, content);
  search_scenes(cache, content.schemas, checker, findings);
  search_files(cache, content.schemas, checker, findings);
  content.history = read_history(cache, findings.diagnostics);

  content.diagnostics = std::move(findings.diagnostics);
  content.uses = std::move(findings.uses);
  content.unread_texts = std::move(findings.unread_texts);
  content.documents = cache.documents();
  sort_uses(content.uses);
  look_up_ids(partial, content);
  content.assets = std::move(findings.assets);
  look_up_assets(cache.layout(), content.assets, content.diagnostics);
  content.diagnostics.sort();
  return content;
}

Content load(const Layout& layout, LoadMode mode) {
  Diagnostics diagnostics;
  const ContentLock lock(layout, ContentLock::For::kReading, diagnostics);
  DocumentCache cache(layout);
  return load(cache, mode, std::move(diagnostics));
}

CheckedEffects check_effects(const Schemas& schemas, Json::Value list) {
  const Document document(std::move(list));
  Findings findings;
  Checker(schemas, findings)
      .check({.kind = Shape::Kind::kEffects}, document.root(), {&document, "", "effects"});
  CheckedEffects checked{.list = document.root(), .uses = std::move(findings.uses)};
  for (Use& use : checked.uses) use.where = {};
  for (const Diagnostic& diagnostic : findings.diagnostics.all()) {
    if (!diagnostic.is_warning) checked.errors.push_back(diagnostic.text());
  }
  if (checked.errors.empty()) Normalizer(schemas).normalize_effects(checked.list);
  return checked;
}

}  // namespace holm::content
