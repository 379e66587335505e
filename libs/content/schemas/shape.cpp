#include "libs/content/schemas/shape.hpp"

#include <algorithm>

namespace holm::content {

const Field* Shape::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Shape* Shape::at(std::size_t index) const {
  if (index < tuple.size()) return tuple[index].get();
  return kind == Kind::kList ? element.get() : items.get();
}

const Shape* Shape::other_members() const { return kind == Kind::kList ? nullptr : element.get(); }

bool Shape::is_beside_kind(const Json::Value& value) const {
  return is_kind_implied && !(kind == Kind::kList ? value.isArray() : value.isObject());
}

void each_shape(const Shape& shape, const std::function<void(const Shape&)>& visit) {
  visit(shape);
  for (const Field& field : shape.fields) each_shape(*field.shape, visit);
  for (const Shape::Branch& branch : shape.branches) each_shape(*branch.shape, visit);
  for (const Shape::Branch& branch : shape.patterns) each_shape(*branch.shape, visit);
  for (const auto& part : shape.tuple) each_shape(*part, visit);
  if (shape.items) each_shape(*shape.items, visit);
  if (shape.element) each_shape(*shape.element, visit);
  if (shape.key) each_shape(*shape.key, visit);
}

}  // namespace holm::content
