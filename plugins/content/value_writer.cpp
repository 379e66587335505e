#include "value_writer.hpp"

#include <stdexcept>
#include <vector>

#include "effect_lists.hpp"
#include "libs/content/content.hpp"
#include "libs/text/wording.hpp"

namespace content = holm::content;

const holm::Type& type_for(const holm::Plugin& plugin, std::string_view kind, std::string_view name,
                           std::optional<std::string_view> extension) {
  for (const holm::Type& type : plugin.types()) {
    if (type.name.starts_with("content.") && type.attribute(kind) == name &&
        type.attribute("extension") == extension) {
      return type;
    }
  }
  throw std::runtime_error("the schema of " + holm::text::quote(name) +
                           " changed while the game was being built; start it again");
}

void ValueWriter::fill_fields(const holm::Value& target, const content::Shape& object,
                              const Json::Value& json) const {
  const std::span fields = target.shape().fields.last(object.fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fill(target[fields[i]], *object.fields[i].shape, json[object.fields[i].name]);
  }
}

void ValueWriter::fill_ref(const holm::Value& target, const std::string& collection,
                           const std::string& id) const {
  target["id"].set_text(id);
  target["index"].set_integer(index.find(store, collection, id));
}

// A null gives zero, as JsonCpp's conversions do.
void ValueWriter::fill(const holm::Value& target, const content::Shape& shape,
                       const Json::Value& json) const {
  using Kind = content::Shape::Kind;
  if (target.shape().kind == holm::Kind::kString) {
    if (json.isNull()) return;
    return target.set_text(is_text(shape) ? json.asString() : content::canonical_text(json));
  }
  if (shape.is_beside_kind(json)) return;
  switch (shape.kind) {
    case Kind::kBoolean:
      return target.set_bool(json.asBool());
    case Kind::kInteger:
      return target.set_integer(json.asInt64());
    case Kind::kRef:
      return fill_ref(target, shape.collection, json.asString());
    case Kind::kEffects:
      return fill_effects(target, json);
    case Kind::kList:
      return target.set_list(json.size(), [&](std::size_t i, const holm::Value& element) {
        fill(element, *shape.element, json[static_cast<Json::ArrayIndex>(i)]);
      });
    case Kind::kMap:
      return fill_map(target, shape, json);
    case Kind::kObject:
      return fill_fields(target, shape, json);
    default:
      return target.set_number(json.asDouble());
  }
}

void ValueWriter::fill_map(const holm::Value& target, const content::Shape& shape,
                           const Json::Value& json) const {
  const std::vector<std::string> keys = json.getMemberNames();
  target.set_list(keys.size(), [&](std::size_t i, const holm::Value& entry) {
    entry["name"].set_text(keys[i]);
    fill(entry["value"], *shape.element, json[keys[i]]);
    if (shape.key->kind != content::Shape::Kind::kRef) return;
    entry["index"].set_integer(index.find(store, shape.key->collection, keys[i]));
  });
}

void ValueWriter::fill_effects(const holm::Value& target, const Json::Value& json) const {
  const holm::List<Effect> effects = effects_from(schemas, json);
  target.set_list(effects.size(), [&](std::size_t i, const holm::Value& effect) {
    effect["kind"].set_text(effects[i].kind);
    const holm::List<EffectField> fields = effects[i].fields;
    effect["fields"].set_list(fields.size(), [&](std::size_t j, const holm::Value& field) {
      field["name"].set_text(fields[j].name);
      field["text"].set_text(fields[j].text);
      field["number"].set_number(fields[j].number);
    });
  });
}
