#include "holm/data/type.hpp"

namespace holm {
namespace {

std::optional<std::string_view> find(std::span<const Attribute> attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute.value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> Field::attribute(std::string_view attribute_name) const {
  return find(attributes, attribute_name);
}

std::optional<std::string_view> Type::attribute(std::string_view attribute_name) const {
  return find(attributes, attribute_name);
}

const Field* Shape::field(std::string_view field_name) const {
  for (const Field& candidate : fields) {
    if (candidate.name == field_name) return &candidate;
  }
  return nullptr;
}

}  // namespace holm
