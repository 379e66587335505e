#include "catalogue.hpp"

#include <stdexcept>

#include "holm/v1/plugin.pb.h"

namespace holm::detail {

Catalogue::Catalogue(std::string_view package, const v1::Welcome& welcome) : package_(package) {
  for (const v1::Type& type : welcome.catalogue()) {
    types_.push_back({.name = type.name(),
                      .role = static_cast<Role>(type.role()),
                      .shape = read_shape(type.shape()),
                      .transient = type.transient(),
                      .attributes = read_attributes(type)});
  }
}

const Type* Catalogue::find(std::string_view name) const {
  for (const Type& type : types_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

std::uint32_t Catalogue::id_of(std::string_view name) const {
  if (const Type* type = find(name)) return static_cast<std::uint32_t>(type - types_.data());
  std::string message = "the game has no type \"" + std::string(name) + "\"";
  for (const Type& type : types_) {
    if (type.name.ends_with("." + std::string(name))) {
      message.append("; did you mean \"").append(type.name).append("\"?");
      break;
    }
  }
  throw std::logic_error(message);
}

const Shape* Catalogue::read_shape(const v1::Shape& message) {
  std::vector<Field>& fields = fields_.emplace_back();
  for (const v1::Field& field : message.fields()) {
    fields.push_back(
        {field.name(), field.offset(), read_shape(field.shape()), read_attributes(field)});
  }
  std::vector<Enumerator>& enumerators = enumerators_.emplace_back();
  for (const v1::Enumerator& enumerator : message.enumerators()) {
    enumerators.push_back({enumerator.name(), enumerator.value()});
  }
  const Shape* element = message.has_element() ? read_shape(message.element()) : nullptr;
  return &shapes_.emplace_back(Shape{.kind = static_cast<Kind>(message.kind()),
                                     .size = message.size(),
                                     .fields = fields,
                                     .element = element,
                                     .count = message.count(),
                                     .enumerators = enumerators,
                                     .name = message.name()});
}

template <class Message>
std::span<const Attribute> Catalogue::read_attributes(const Message& message) {
  std::vector<Attribute>& attributes = attributes_.emplace_back();
  for (const v1::Attribute& attribute : message.attributes()) {
    attributes.push_back({attribute.name(), attribute.value()});
  }
  return attributes;
}

}  // namespace holm::detail
