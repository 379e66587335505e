#include "libs/content/records/defaults.hpp"

#include <algorithm>

#include "libs/content/conditions/syntax.hpp"
#include "libs/content/schemas/constraint.hpp"
#include "libs/text/document.hpp"

namespace holm::content {

using Kind = Shape::Kind;

void Completer::complete(const Shape& shape, Json::Value& value) {
  std::vector<const Shape*> met;
  for (const Shape::Branch& branch : shape.branches) {
    if (branch.when->holds(value)) met.push_back(branch.shape.get());
  }
  if (value.isObject()) {
    complete_object(shape, value);
  } else if (value.isArray() && shape.kind == Kind::kEffects) {
    complete_effects(value);
  } else if (value.isArray()) {
    std::size_t index = 0;
    for (Json::Value& element : value) {
      if (const Shape* part = shape.at(index++)) complete(*part, element);
    }
  } else if (value.isString() && shape.kind == Kind::kCondition) {
    const auto [known, is_new] = printed_.try_emplace(value.asString(), value.asString());
    if (is_new) {
      const auto parsed = conditions::parse(known->first);
      if (const auto* tree = std::get_if<conditions::Expression>(&parsed)) {
        known->second = conditions::print(*tree);
      }
    }
    value = known->second;
  } else if (value.isInt64() && shape.kind == Kind::kInteger) {
    value = value.asInt64();
  }
  for (const Shape* branch : met) complete(*branch, value);
}

void Completer::complete_object(const Shape& shape, Json::Value& object) {
  if (const Shape* rule = shape.other_members()) {
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (shape.find(member.name()) == nullptr) complete(*rule, *member);
    }
  }
  for (const Field& field : shape.fields) {
    const Shape& inner = *field.shape;
    if (object.isMember(field.name)) {
      complete(inner, object[field.name]);
    } else if (inner.fallback) {
      complete(inner, object[field.name] = *inner.fallback);
    } else if (inner.kind == Kind::kObject && !inner.is_nullable) {
      Json::Value defaults(Json::objectValue);
      complete_object(inner, defaults);
      // Without its required fields, the result would not pass a second check.
      const auto is_met = [&](const Field& each) { return !each.is_required; };
      if (!defaults.empty() && std::ranges::all_of(inner.fields, is_met)) {
        object[field.name] = std::move(defaults);
      }
    }
  }
}

void Completer::complete_effects(Json::Value& list) {
  for (Json::Value& effect : list) {
    const Json::Value* name = member_of(effect, "kind");
    const EffectKind* kind = name && name->isString() ? schemas_.effect(name->asString()) : nullptr;
    if (kind != nullptr) complete(kind->shape, effect);
  }
}

}  // namespace holm::content
