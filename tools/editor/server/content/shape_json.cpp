#include "tools/editor/server/content/shape_json.hpp"

#include <algorithm>
#include <array>

#include "tools/game/text/json_values.hpp"

namespace holm::editor {
namespace {

using content::Shape;

// As Shape::Kind.
constexpr std::array kKinds{"any",   "boolean",   "integer", "number", "string", "enum",  "ref",
                            "asset", "condition", "effects", "list",   "map",    "object"};

void add_branch_fields(const Shape& shape, std::vector<content::Field>& fields) {
  for (const Shape::Branch& branch : shape.branches) {
    for (const content::Field& field : branch.shape->fields) {
      const auto known = std::ranges::find(fields, field.name, &content::Field::name);
      if (known == fields.end()) {
        fields.push_back({field.name, field.shape});
      } else if (known->shape->kind == Shape::Kind::kAny) {
        known->shape = field.shape;
      }
    }
    add_branch_fields(*branch.shape, fields);
  }
}

}  // namespace

Json::Value shape_json(const Shape& shape) {
  Json::Value json = tools::object({{"kind", kKinds.at(static_cast<std::size_t>(shape.kind))}});
  if (!shape.title.empty()) json["title"] = shape.title;
  if (!shape.description.empty()) json["description"] = shape.description;
  if (!shape.collection.empty()) json["collection"] = shape.collection;
  if (!shape.choices.empty()) json["choices"] = tools::list_of(shape.choices);
  if (shape.fallback) json["default"] = *shape.fallback;
  for (const auto& [keyword, bound] : shape.bounds) json[keyword] = bound;
  if (shape.element) json["element"] = shape_json(*shape.element);
  if (shape.key) json["key"] = shape_json(*shape.key);
  std::vector<content::Field> fields = shape.fields;
  add_branch_fields(shape, fields);
  for (const auto& [name, inner, is_required] : fields) {
    json["fields"].append(
        tools::object({{"name", name}, {"required", is_required}, {"shape", shape_json(*inner)}}));
  }
  return json;
}

}  // namespace holm::editor
