#include "plugins/content/library/schemas/shape.hpp"

#include <algorithm>

namespace holm::content {

const Field* Shape::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

void each_shape(const Shape& shape, const std::function<void(const Shape&)>& visit) {
  visit(shape);
  for (const Field& field : shape.fields) each_shape(*field.shape, visit);
  for (const Shape::Branch& branch : shape.branches) each_shape(*branch.shape, visit);
  for (const Shape::Branch& branch : shape.patterns) each_shape(*branch.shape, visit);
  for (const auto& part : shape.tuple) each_shape(*part, visit);
  if (shape.element) each_shape(*shape.element, visit);
  if (shape.key) each_shape(*shape.key, visit);
}

}  // namespace holm::content
