#include "libs/content/records/normalizer.hpp"

#include <algorithm>

#include "libs/content/conditions/syntax.hpp"
#include "libs/content/documents/document.hpp"
#include "libs/content/schemas/constraint.hpp"

namespace holm::content {

using Kind = Shape::Kind;

void Normalizer::normalize(const Shape& shape, Json::Value& value) {
  std::vector<const Shape*> met;
  for (const Shape::Branch& branch : shape.branches) {
    if (branch.when->holds(value)) met.push_back(branch.shape.get());
  }
  if (value.isObject()) {
    normalize_object(shape, value);
  } else if (value.isArray() && shape.kind == Kind::kEffects) {
    normalize_effects(value);
  } else if (value.isArray()) {
    std::size_t index = 0;
    for (Json::Value& element : value) {
      if (const Shape* part = shape.at(index++)) normalize(*part, element);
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
  for (const Shape* branch : met) normalize(*branch, value);
}

void Normalizer::normalize_object(const Shape& shape, Json::Value& object) {
  if (const Shape* rule = shape.other_members()) {
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (shape.find(member.name()) == nullptr) normalize(*rule, *member);
    }
  }
  for (const Field& field : shape.fields) {
    const Shape& inner = *field.shape;
    if (object.isMember(field.name)) {
      normalize(inner, object[field.name]);
    } else if (inner.fallback) {
      normalize(inner, object[field.name] = *inner.fallback);
    } else if (inner.kind == Kind::kObject && !inner.is_nullable) {
      Json::Value defaults(Json::objectValue);
      normalize_object(inner, defaults);
      // Without its required fields, the result would not pass a second check.
      const auto is_met = [&](const Field& each) { return !each.is_required; };
      if (!defaults.empty() && std::ranges::all_of(inner.fields, is_met)) {
        object[field.name] = std::move(defaults);
      }
    }
  }
}

void Normalizer::normalize_effects(Json::Value& list) {
  for (Json::Value& effect : list) {
    const Json::Value* name = member_of(effect, "kind");
    const EffectKind* kind = name && name->isString() ? schemas_.effect(name->asString()) : nullptr;
    if (kind != nullptr) normalize(kind->shape, effect);
  }
}

}  // namespace holm::content
