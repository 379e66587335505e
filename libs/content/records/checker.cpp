#include "libs/content/records/checker.hpp"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <algorithm>

#include "libs/content/schemas/constraint.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

using Kind = Shape::Kind;

// What to write instead, if `value` is not of the shape's kind.
std::optional<std::string> type_mismatch(const Shape& shape, const Json::Value& value) {
  const auto unless = [](bool fits, const char* wanted) {
    return fits ? std::nullopt : std::optional(absl::StrCat("write ", wanted));
  };
  switch (shape.kind) {
    case Kind::kAny:
      return std::nullopt;
    case Kind::kBoolean:
      return unless(value.isBool(), "true or false");
    case Kind::kInteger:
      return unless(value.isInt64(), "a whole number that fits in 64 bits");
    case Kind::kNumber:
      return unless(value.isNumeric(), "a number");
    case Kind::kString:
      return unless(value.isString(), "a string");
    case Kind::kRef:
      return unless(value.isString(), "an id, as a string");
    case Kind::kAsset:
      return unless(value.isString(), "a path under assets/, as a string");
    case Kind::kCondition:
      return unless(value.isString(), "a condition, as a string");
    case Kind::kEffects:
      return unless(value.isArray(), "a list of effects");
    case Kind::kList:
      return unless(value.isArray(), "a list");
    case Kind::kMap:
    case Kind::kObject:
      return unless(value.isObject(), "an object");
    case Kind::kEnum:
      break;
  }
  const std::string text = value.isString() ? value.asString() : "";
  if (value.isString() && std::ranges::count(shape.choices, text) > 0) return std::nullopt;
  return suggest_or_list(text, shape.choices, "choices");
}

bool is_mark(Kind kind) {
  return kind == Kind::kRef || kind == Kind::kAsset || kind == Kind::kCondition;
}

Checker::Site member_site(Checker::Site site, std::string_view field, bool may_be_blank) {
  site.field = field;
  site.is_element = false;
  site.may_be_blank = may_be_blank;
  return site;
}

}  // namespace

void Findings::add_unread(Diagnostic diagnostic, std::optional<std::string> text) {
  diagnostics.add(diagnostic);
  unread_texts.push_back({std::move(diagnostic), std::move(text)});
}

std::string Checker::Site::subject() const {
  if (field.empty()) return owner.empty() ? "this" : quote(owner);
  return absl::StrCat(is_element ? "an element of " : "", quote(field),
                      owner.empty() ? "" : " of " + quote(owner));
}

void Checker::refuse(const Json::Value& value, const Site& site, const std::string& wanted) {
  const Document& document = *site.document;
  found_.add_unread({document.place(value), "schema",
                     absl::StrCat(site.subject(), " cannot be ", document.describe(value)), wanted},
                    std::string(document.typed(value)));
}

void Checker::check(const Shape& shape, const Json::Value& value, const Site& site) {
  if (value.isNull() && shape.is_nullable) return;
  if (const std::optional<std::string> wanted = type_mismatch(shape, value)) {
    if (!shape.is_kind_implied) {
      if (!site.is_in_branch) refuse(value, site, *wanted);
      return;
    }
    if (!value.isNull() && !site.is_in_branch) {
      found_.diagnostics.warn(site.document->place(value), "schema",
                              absl::StrCat(site.subject(), " is ", site.document->describe(value),
                                           ", which code reads as empty; ", *wanted,
                                           ", or list each \"type\" at ", shape.place.text()));
    }
  }
  if (value.isObject()) return check_object(shape, value, site, {});
  if (is_mark(shape.kind)) {
    if (site.may_be_blank && value == "") return;
    note(shape.kind, shape.collection, DecodedText(*site.document, value), Use::Form::kString);
  } else if (shape.kind == Kind::kEffects) {
    check_effects(value, site);
  } else if (value.isArray()) {
    check_parts(shape, value, site);
  }
  check_constraints(shape, value, site);
}

void Checker::check_parts(const Shape& shape, const Json::Value& value, const Site& site) {
  Site inner = member_site(site, site.field, false);
  inner.is_element = true;
  std::size_t index = 0;
  for (const Json::Value& element : value) {
    if (const Shape* part = shape.at(index++)) check(*part, element, inner);
  }
}

void Checker::check_constraints(const Shape& shape, const Json::Value& value, const Site& site) {
  for (const auto& constraint : shape.constraints) {
    if (site.is_in_branch || constraint->holds(value)) continue;
    if (!shape.branches.empty()) {
      refuse(value, site, constraint->wanted());
      continue;
    }
    found_.diagnostics.add(
        {site.document->place(value), "schema",
         absl::StrCat(site.subject(), " cannot be ", site.document->describe(value)),
         constraint->wanted()});
  }
  Site inner = site;
  inner.is_in_branch = true;
  for (const Shape::Branch& branch : shape.branches) {
    if (branch.when->holds(value)) check(*branch.shape, value, inner);
  }
}

void Checker::check_object(const Shape& shape, const Json::Value& object, const Site& site,
                           const std::set<std::string>& external_fields) {
  for (const Field& field : shape.fields) {
    if (const Json::Value* member = member_of(object, field.name)) {
      check(*field.shape, *member, member_site(site, field.name, !field.is_required));
    } else if (field.is_required && !site.is_in_branch && !external_fields.contains(field.name)) {
      found_.diagnostics.add({site.document->place(object), "schema",
                              absl::StrCat(site.subject(), " has no ", quote(field.name)),
                              "add it"});
    }
  }
  for (auto member = object.begin(); member != object.end(); ++member) {
    const std::string key = member.name();
    if (shape.key) check_key(*shape.key, key, *member, site);
    bool is_known = shape.find(key) != nullptr || external_fields.contains(key);
    for (const Shape::Branch& pattern : shape.patterns) {
      if (!pattern.when->holds(key)) continue;
      check(*pattern.shape, *member, member_site(site, key, false));
      is_known = true;
    }
    if (!is_known) check_other(shape, object, key, site);
  }
  check_constraints(shape, object, site);
}

void Checker::check_key(const Shape& shape, const std::string& key, const Json::Value& member,
                        const Site& site) {
  std::optional<std::string> wanted = type_mismatch(shape, key);
  for (const auto& constraint : shape.constraints) {
    if (!constraint->holds(key)) wanted = constraint->wanted();
  }
  if (wanted) {
    found_.diagnostics.add({site.document->place_of_key(member), "schema",
                            absl::StrCat(site.subject(), " cannot have the key ", quote(key)),
                            *wanted});
  }
  if (!is_mark(shape.kind)) return;
  note(shape.kind, shape.collection, DecodedText(*site.document, member, key), Use::Form::kString);
}

void Checker::check_other(const Shape& shape, const Json::Value& object, const std::string& key,
                          const Site& site) {
  const Json::Value& member = object[key];
  if (const Shape* rule = shape.other_members()) {
    return check(*rule, member, member_site(site, key, false));
  }
  if (site.is_in_branch || shape.others == Shape::Others::kAllowed) return;
  const bool is_refused = shape.others == Shape::Others::kRefused;
  if (!is_refused && (shape.fields.empty() || !shape.branches.empty())) return;

  std::vector<std::string> known;
  std::vector<std::string> missing;
  for (const Field& field : shape.fields) {
    known.push_back(field.name);
    if (!object.isMember(field.name)) missing.push_back(field.name);
  }
  const std::string meant = suggest(key, missing, "");
  Diagnostic diagnostic{site.document->place_of_key(member), "schema",
                        absl::StrCat(site.subject(), " has the unknown field ", quote(key)),
                        meant.empty() ? suggest_or_list(key, known, "fields") : meant};
  if (is_refused || !meant.empty()) {
    return found_.add_unread(std::move(diagnostic), std::string(site.document->typed(member)));
  }
  diagnostic.is_warning = true;
  found_.diagnostics.add(std::move(diagnostic));
}

void Checker::check_effects(const Json::Value& list, const Site& site) {
  static const std::set<std::string> kKind{"kind"};
  if (site.is_effects_default && !list.empty()) {
    return refuse(list, site, "leave it empty, since this is the schema of an effect");
  }
  for (const Json::Value& effect : list) {
    Site inner = member_site(site, site.field, false);
    inner.is_element = true;
    inner.is_in_branch = false;
    const Json::Value* name = member_of(effect, "kind");
    if (name == nullptr || !name->isString()) {
      refuse(effect, inner, R"(write an effect, such as {"kind": "give_item", ...})");
      continue;
    }
    const EffectKind* kind = schemas_.effect(name->asString());
    if (kind == nullptr) {
      if (!schemas_.is_whole) continue;
      found_.add_unread(Diagnostic::of(site.document->place(*name), "schema",
                                       no_effect(name->asString(), schemas_)),
                        std::string(site.document->typed(effect)));
      continue;
    }
    inner = member_site(inner, kind->name, false);
    check_object(kind->shape, effect, inner, kKind);
    apply_rules(ReferenceRule::Scope::kEffect, kind->name, effect, inner);
  }
}

void Checker::note(Shape::Kind mark, const std::string& collection, const DecodedText& decoded,
                   Use::Form form) {
  if (mark == Shape::Kind::kRef) {
    found_.uses.push_back({collection, decoded.text(), decoded.whole(), form, decoded.escapes()});
  } else if (mark == Shape::Kind::kAsset) {
    found_.assets.push_back({decoded.text(), decoded.whole()});
  } else if (mark == Shape::Kind::kCondition) {
    note_condition(decoded);
  } else {
    note_effects(decoded);
  }
}

void Checker::note_condition(const DecodedText& decoded) {
  const auto [known, is_new] = conditions_.try_emplace(decoded.text());
  conditions::Condition& condition = known->second;
  if (is_new) condition = conditions::Condition::compile(decoded.text(), schemas_.vocabulary);
  for (const conditions::Reference& reference : condition.references) {
    found_.uses.push_back({reference.collection, reference.id,
                           decoded.span_of(reference.span.begin, reference.span.end),
                           Use::Form::kCondition, decoded.escapes(), reference.column});
  }
  if (condition.parsed && !schemas_.is_whole) return;
  for (const Diagnostic& diagnostic : condition.diagnostics) {
    const std::string message = absl::StrCat("column ", diagnostic.place.column,
                                             " of the condition: ", diagnostic.message());
    const Place place = decoded.span_of(diagnostic.place.offset, diagnostic.place.end).place();
    found_.add_unread(Diagnostic::of(place, "condition", message), decoded.text());
  }
}

// A text that is itself the JSON of a list of effects.
void Checker::note_effects(const DecodedText& decoded) {
  const Document inner("", decoded.text(), Document::Format::kJson);
  const Place place = decoded.whole().place();
  if (!inner.root().isArray()) {
    Diagnostic diagnostic = inner.error.value_or(
        Diagnostic{{}, "schema", "this is not a list of effects", "write them between [ and ]"});
    diagnostic.place = place;
    return found_.add_unread(std::move(diagnostic), decoded.text());
  }
  Findings nested;
  Checker(schemas_, nested).check_effects(inner.root(), {.document = &inner});
  for (Diagnostic diagnostic : nested.diagnostics.all()) {
    diagnostic.place = place;
    found_.diagnostics.add(std::move(diagnostic));
  }
  for (UnreadText& unread : nested.unread_texts) {
    unread.diagnostic.place = place;
    found_.unread_texts.push_back(std::move(unread));
  }
  for (Use& use : nested.uses) {
    use.where = decoded.span_of(use.where.begin, use.where.end);
    use.escapes += decoded.escapes();
    found_.uses.push_back(std::move(use));
  }
  for (AssetUse& asset : nested.assets) {
    found_.assets.push_back({std::move(asset.path), decoded.whole()});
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
    apply(rule, DecodedText(*site.document, value));
  }
}

void Checker::apply(const ReferenceRule& rule, const DecodedText& decoded) {
  const std::string& text = decoded.text();
  if (text.empty()) return;
  if (!rule.pattern) return note(rule.mark, rule.collection, decoded, Use::Form::kString);
  re2::StringPiece found[2];
  for (std::size_t at = 0;
       at < text.size() && rule.pattern->Match(text, at, text.size(), RE2::UNANCHORED, found, 2);) {
    at = std::max<std::size_t>(found[0].data() + found[0].size() - text.data(), at + 1);
    std::string_view group(found[1].data(), found[1].size());
    if (group.ends_with('\r')) group.remove_suffix(1);  // A pattern for a line knows no CRLF.
    if (!group.empty()) note(rule.mark, rule.collection, decoded.part(group), Use::Form::kPattern);
  }
}

}  // namespace holm::content
