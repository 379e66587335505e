#include "libs/content/schemas/rules.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>

#include "libs/content/schemas/nodes.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

using Kind = Shape::Kind;
using Scope = ReferenceRule::Scope;

std::string text_of(Node rule, const std::string& key) {
  const Node node = rule[key];
  if (!node) refuse(rule, absl::StrCat("the rule has no ", quote(key), "; add it"));
  if (!node.value->isString() || node.value->asString().empty()) {
    refuse(node, absl::StrCat(quote(key), " cannot be ", node.describe(), "; write some text"));
  }
  return node.value->asString();
}

std::size_t one_of(Node rule, const std::vector<std::string>& keys) {
  const auto is_given = [&](const std::string& key) { return static_cast<bool>(rule[key]); };
  if (std::ranges::count_if(keys, is_given) != 1) {
    refuse(rule, "a rule has exactly one of " + quote_all(keys) + "; give it one");
  }
  return std::ranges::find_if(keys, is_given) - keys.begin();
}

void check_field(Node at, const std::vector<std::string>& path, std::vector<const Shape*> shapes) {
  for (const std::string& name : path) {
    const Field* found = nullptr;
    std::vector<std::string> known;
    for (const Shape* shape : shapes) {
      while (shape->kind == Kind::kList) shape = shape->element.get();
      if (shape->kind == Kind::kAny || shape->kind == Kind::kMap || !shape->branches.empty())
        return;
      if (found == nullptr) found = shape->find(name);
      for (const Field& field : shape->fields) known.push_back(field.name);
    }
    if (found == nullptr) {
      refuse(at,
             absl::StrCat("no field ", quote(name), "; ", suggest_or_list(name, known, "fields")));
    }
    shapes = {found->shape.get()};
  }
}

// False if it speaks of something that an absent package would bring.
bool check_names(Node node, const ReferenceRule& rule, const Schemas& schemas) {
  const auto absent = [&](const char* key, const std::string& message) {
    if (!rule.is_optional && schemas.is_whole) refuse(node[key], message);
    return false;
  };
  if (rule.mark == Kind::kRef && schemas.collection(rule.collection) == nullptr) {
    return absent("x-ref", no_collection(rule.collection, schemas));
  }
  if (rule.scope == Scope::kCollection) {
    const Collection* collection = schemas.collection(rule.subject);
    if (collection == nullptr) return absent("collection", no_collection(rule.subject, schemas));
    std::vector<const Shape*> shapes{&collection->shape};
    for (const Extension& extension : collection->extensions) shapes.push_back(&extension.shape);
    check_field(node["field"], rule.field, shapes);
  } else if (rule.scope == Scope::kEffect) {
    const EffectKind* effect = schemas.effect(rule.subject);
    if (effect == nullptr) return absent("effect", no_effect(rule.subject, schemas));
    check_field(node["field"], rule.field, {&effect->shape});
  }
  return true;
}

ReferenceRule read_rule(Node node) {
  const std::vector<std::string> scopes{"type", "collection", "effect", "files"};
  const std::vector<std::string> marks{"x-ref", "x-asset", "x-condition", "x-effects"};
  std::vector<std::string> keys{"field", "pattern", "description"};
  keys.insert(keys.end(), scopes.begin(), scopes.end());
  keys.insert(keys.end(), marks.begin(), marks.end());
  for (const auto& [key, value] : members_of(*node.value)) {
    if (std::ranges::count(keys, key) > 0) continue;
    refuse(node.child(*value), absl::StrCat("a rule has no key ", quote(key), "; ",
                                            suggest_or_list(key, keys, "keys")));
  }

  const Source& source = node.document->source;
  const std::size_t scope = one_of(node, scopes);
  const std::size_t mark = one_of(node, marks);
  ReferenceRule rule{
      .scope = static_cast<Scope>(scope),
      .subject = text_of(node, scopes[scope]),
      .mark = std::array{Kind::kRef, Kind::kAsset, Kind::kCondition, Kind::kEffects}.at(mark),
      .place = node.place(),
      .is_optional = source.lacks_optional};
  if (rule.mark == Kind::kRef) {
    rule.collection = text_of(node, "x-ref");
  } else if (*node[marks[mark]].value != true) {
    refuse(node[marks[mark]], quote(marks[mark]) + " can only be true; write that");
  }
  if (rule.scope == Scope::kType && rule.subject.find('.') == std::string::npos) {
    if (source.package.empty())
      refuse(node["type"], "the type has no package; write its full name");
    rule.subject = absl::StrCat(source.package, ".", rule.subject);
  }
  if (rule.scope != Scope::kFiles) {
    rule.field = absl::StrSplit(text_of(node, "field"), '.');
  } else if (node["field"]) {
    refuse(node["field"], R"(a rule for "files" has no "field"; its "pattern" finds the text)");
  } else if (rule.subject.starts_with('/') || rule.subject.find("..") != std::string::npos) {
    refuse(node["files"], R"("files" leads out of the folder; write one such as "lore/*.txt")");
  }
  if (rule.scope == Scope::kFiles || node["pattern"]) {
    rule.pattern = std::make_shared<RE2>(text_of(node, "pattern"), RE2::Quiet);
    if (!rule.pattern->ok()) {
      refuse(node["pattern"], absl::StrCat("the pattern is not valid (", rule.pattern->error(),
                                           "); write it as RE2 does"));
    }
    if (rule.pattern->NumberOfCapturingGroups() != 1) {
      refuse(node["pattern"],
             "the pattern needs exactly one group; put (...) around the id, and (?:...) elsewhere");
    }
  }
  return rule;
}

}  // namespace

std::string no_collection(const std::string& name, const Schemas& schemas) {
  std::vector<std::string> known;
  known.reserve(schemas.collections.size());
  for (const Collection& collection : schemas.collections) known.push_back(collection.name);
  return absl::StrCat("no collection ", quote(name), "; ",
                      suggest_or_list(name, known, "collections"));
}

std::string no_effect(const std::string& name, const Schemas& schemas) {
  std::vector<std::string> known;
  known.reserve(schemas.effects.size());
  for (const EffectKind& effect : schemas.effects) known.push_back(effect.name);
  return absl::StrCat("no kind of effect ", quote(name), "; ",
                      suggest_or_list(name, known, "kinds"));
}

void read_rules(const Document& document, Schemas& schemas, Diagnostics& diagnostics) {
  if (document.error) return diagnostics.add(*document.error);
  if (!document.root().isArray()) {
    return diagnostics.add(document.place(document.root()), "definition",
                           "the file is not a list; write its rules between [ and ]");
  }
  for (const Json::Value& value : document.root()) {
    try {
      ReferenceRule rule = read_rule({&document, &value});
      if (!check_names({&document, &value}, rule, schemas)) continue;
      schemas.rules.push_back(std::make_shared<ReferenceRule>(std::move(rule)));
    } catch (const SchemaError& error) {
      diagnostics.add(error.diagnostic);
    }
  }
}

}  // namespace holm::content
