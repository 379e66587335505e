// The part of the checker that looks into texts, and follows the rules of references.json.
#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "libs/content/records/checker.hpp"

namespace holm::content {

void Checker::note(Shape::Kind mark, const std::string& collection, const Passage& passage,
                   Use::Form form) {
  if (mark == Shape::Kind::kRef) {
    found_.uses.push_back({collection, passage.text(), passage.whole(), form, passage.escapes()});
  } else if (mark == Shape::Kind::kAsset) {
    found_.assets.push_back({passage.text(), passage.whole()});
  } else if (mark == Shape::Kind::kCondition) {
    note_condition(passage);
  } else {
    note_effects(passage);
  }
}

void Checker::note_condition(const Passage& passage) {
  const auto [known, is_new] = conditions_.try_emplace(passage.text());
  conditions::Condition& condition = known->second;
  if (is_new) condition = conditions::Condition::compile(passage.text(), schemas_.vocabulary);
  for (const conditions::Reference& reference : condition.references) {
    found_.uses.push_back({reference.collection, reference.id,
                           passage.stretch(reference.span.begin, reference.span.end),
                           Use::Form::kCondition, passage.escapes(), reference.column});
  }
  if (condition.parsed && !schemas_.is_whole) return;
  for (const conditions::Problem& problem : condition.problems) {
    const std::string message =
        absl::StrCat("column ", problem.column, " of the condition: ", problem.message);
    const Place place = passage.stretch(problem.span.begin, problem.span.end).place();
    found_.add_blind(Problem::of(place, "condition", message), passage.text());
  }
}

// A text that is itself the JSON of a list of effects.
void Checker::note_effects(const Passage& passage) {
  const Document inner("", passage.text(), Document::Format::kJson);
  const Place place = passage.whole().place();
  if (!inner.root().isArray()) {
    Problem problem = inner.fault.value_or(
        Problem{{}, "schema", "this is not a list of effects", "write them between [ and ]"});
    problem.place = place;
    return found_.add_blind(std::move(problem), passage.text());
  }
  Findings nested;
  Checker(schemas_, nested).check_effects(inner.root(), {.document = &inner});
  for (Problem problem : nested.problems.all()) {
    problem.place = place;
    found_.problems.add(std::move(problem));
  }
  for (BlindSpot& spot : nested.blind_spots) {
    spot.problem.place = place;
    found_.blind_spots.push_back(std::move(spot));
  }
  for (Use& use : nested.uses) {
    use.where = passage.stretch(use.where.begin, use.where.end);
    use.escapes += passage.escapes();
    found_.uses.push_back(std::move(use));
  }
  for (Findings::Asset& asset : nested.assets) {
    found_.assets.push_back({std::move(asset.path), passage.whole()});
  }
}

void Checker::apply_rules(ReferenceRule::Scope scope, std::string_view subject,
                          const Json::Value& value, const Site& site) {
  for (const auto& rule : schemas_.rules) {
    if (rule->scope == scope && rule->subject == subject) apply(*rule, value, site);
  }
}

// What is wrong with the value's type is for a schema, or the reader of scenes, to say.
void Checker::apply(const ReferenceRule& rule, const Json::Value& value, const Site& site,
                    std::size_t step) {
  const bool is_there = step == rule.field.size();
  if (value.isArray() && is_there && rule.mark == Shape::Kind::kEffects) {
    check_effects(value, site);
  } else if (value.isArray()) {
    for (const Json::Value& element : value) apply(rule, element, site, step);
  } else if (!is_there) {
    const Json::Value* member = member_of(value, rule.field[step]);
    if (member != nullptr) apply(rule, *member, site, step + 1);
  } else if (value.isString()) {
    apply(rule, Passage(*site.document, value));
  }
}

void Checker::apply(const ReferenceRule& rule, const Passage& passage) {
  const std::string& text = passage.text();
  if (text.empty()) return;
  if (!rule.pattern) return note(rule.mark, rule.collection, passage, Use::Form::kString);
  re2::StringPiece found[2];
  for (std::size_t at = 0;
       at < text.size() && rule.pattern->Match(text, at, text.size(), RE2::UNANCHORED, found, 2);) {
    at = std::max<std::size_t>(found[0].data() + found[0].size() - text.data(), at + 1);
    std::string_view group(found[1].data(), found[1].size());
    if (group.ends_with('\r')) group.remove_suffix(1);  // A pattern for a line knows no CRLF.
    if (!group.empty()) note(rule.mark, rule.collection, passage.part(group), Use::Form::kPattern);
  }
}

}  // namespace holm::content
