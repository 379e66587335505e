#include "process/catalogue.hpp"

#include <stdexcept>

#include "data/registry.hpp"
#include "holm/suggestion.hpp"
#include "holm/v1/plugin.pb.h"

namespace holm::detail {
namespace {

template <class Map>
std::string quoted_with_suggestion(std::string_view name, const Map& by_name) {
  std::vector<std::string> known;
  known.reserve(by_name.size());
  for (const auto& entry : by_name) known.push_back(entry.first);
  return "\"" + std::string(name) + "\"" + suggestion(name, known);
}

}  // namespace

Catalogue::Catalogue(std::string_view package, const v1::Welcome& welcome)
    : package_(package), welcome_(&welcome) {
  for (const v1::Type& type : welcome.catalogue()) {
    types_.push_back({.name = type.name(),
                      .role = static_cast<Role>(type.role()),
                      .shape = read_shape(type.shape()),
                      .transient = type.transient(),
                      .attributes = read_attributes(type)});
  }
  for (const Type& type : types_) entries_.emplace_back(type, entries_.size());
  read_scenes();
  read_options();
}

void Catalogue::read_scenes() {
  std::uint32_t id = 0;
  for (const v1::SceneInfo& info : welcome_->scenes()) {
    Scene& scene = scenes_[info.name()] = {.name = info.name(), .id = id++};
    for (const std::string& entity : info.entities()) {
      if (!entity.empty()) scene.indices.emplace(entity, scene.size);
      ++scene.size;
    }
  }
}

void Catalogue::read_options() {
  for (const TypeEntry* type : registered_types()) {
    // The name of another package's type has a dot.
    if (type->role != Role::kOptions || type->shape->name.find('.') != std::string::npos) continue;
    options_shape_ = type->shape;
    options_ = ValueStorage(type->shape->size);
    const v1::Values& values = welcome_->options();
    if (values.data().empty()) {
      type->make_default(options_.data());
    } else {
      unpack_value(*type->shape, values.data(), values.heap(), options_.data());
    }
  }
}

const void* Catalogue::options(const Shape& shape) const {
  if (&shape != options_shape_) {
    throw std::logic_error("a package reads only its own options, not " + std::string(shape.name) +
                           "; have that package put what you need in a resource");
  }
  return options_.data();
}

std::uint32_t Catalogue::tick_rate() const { return welcome_->tick_rate(); }
bool Catalogue::is_headless() const { return welcome_->headless(); }

const v1::Type& Catalogue::description(std::uint32_t type) const {
  return welcome_->catalogue(static_cast<int>(type));
}

std::string Catalogue::full_name(std::string_view system) const {
  const bool has_package = system.find('.') != std::string_view::npos;
  return (has_package ? "" : package_ + ".") + std::string(system);
}

const Scene& Catalogue::scene(std::string_view name) const {
  if (const auto found = scenes_.find(name); found != scenes_.end()) return found->second;
  throw std::logic_error("the game has no scene or prefab " +
                         quoted_with_suggestion(name, scenes_));
}

std::size_t Scene::index_of(std::string_view entity) const {
  if (const auto found = indices.find(entity); found != indices.end()) return found->second;
  throw std::logic_error("the scene \"" + name + "\" has no entity with the id " +
                         quoted_with_suggestion(entity, indices));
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
