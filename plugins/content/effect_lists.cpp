#include "effect_lists.hpp"

#include <cmath>
#include <stdexcept>
#include <vector>

#include "content_files.hpp"
#include "libs/content/content.hpp"
#include "libs/text/encoding.hpp"
#include "libs/text/wording.hpp"

namespace content = holm::content;

namespace {

/// Null if the kind, or its field, is unknown.
const content::Shape* shape_of(const content::Schemas& schemas, std::string_view kind,
                               std::string_view name) {
  const content::EffectKind* effect = schemas.effect(kind);
  const content::Field* field = effect == nullptr ? nullptr : effect->shape.find(name);
  return field == nullptr ? nullptr : field->shape.get();
}

Json::Value value_of(const EffectField& field, const content::Shape* shape) {
  if (!holm::text::is_utf8(field.text.view())) throw std::invalid_argument("it is not UTF-8 text");
  if (shape == nullptr ? !field.text.empty() : is_text(*shape)) return field.text.str();
  if (!field.text.empty()) return parse(field.text.str());
  if (!std::isfinite(field.number)) throw std::invalid_argument("it is no finite number");
  if (shape != nullptr && shape->kind == content::Shape::Kind::kBoolean) return field.number != 0;
  const Json::Value number = field.number;
  return number.isInt64() ? Json::Value(number.asInt64()) : number;
}

}  // namespace

bool is_text(const content::Shape& shape) {
  using Kind = content::Shape::Kind;
  return shape.kind == Kind::kString || shape.kind == Kind::kEnum || shape.kind == Kind::kRef ||
         shape.kind == Kind::kAsset || shape.kind == Kind::kCondition;
}

holm::List<Effect> effects_from(const content::Schemas& schemas, const Json::Value& json) {
  std::vector<Effect> effects;
  for (const Json::Value& effect : json) {
    const std::string kind = effect["kind"].asString();
    std::vector<EffectField> fields;
    for (const std::string& name : effect.getMemberNames()) {
      const Json::Value& value = effect[name];
      const content::Shape* shape = shape_of(schemas, kind, name);
      if (shape == nullptr || value.isNull()) continue;
      fields.push_back({name, is_text(*shape) ? value.asString() : content::canonical_text(value),
                        value.isNumeric() || value.isBool() ? value.asDouble() : 0});
    }
    effects.push_back({kind, fields});
  }
  return effects;
}

Json::Value json_from(const content::Schemas& schemas, const holm::List<Effect>& effects) {
  Json::Value json = Json::arrayValue;
  for (const Effect& effect : effects) {
    Json::Value& object = json.append(Json::objectValue);
    object["kind"] = effect.kind.str();
    for (const EffectField& field : effect.fields) {
      try {
        if (object.isMember(field.name.str())) throw std::invalid_argument("it is given twice");
        object[field.name.str()] = value_of(field, shape_of(schemas, effect.kind, field.name));
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument("the field " + holm::text::quote(field.name) + " of " +
                                    holm::text::quote(effect.kind) + ": " + error.what());
      }
    }
  }
  return json;
}
