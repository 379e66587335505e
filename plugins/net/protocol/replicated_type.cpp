#include "replicated_type.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

using holm::Role;

[[noreturn]] void reject(const holm::Type& type, const std::string& why) {
  throw std::invalid_argument(std::string(type.name) + " cannot be replicated: " + why);
}

Route route_of(const holm::Type& type) {
  const std::string_view said = type.attribute("replicated").value_or("");
  if (type.role == Role::kOptions) reject(type, "each machine has its own options");
  if (said.empty()) return Route::kEveryone;
  if (said == "owner") return Route::kOwner;
  if (said != "request")
    reject(type, '"' + std::string(said) + R"(" is no route; write "owner", "request" or nothing)");
  if (type.role != Role::kEvent) reject(type, "only an event can be a request");
  return Route::kRequest;
}

const holm::Field* owner_of(const holm::Type& type, Route route) {
  const auto fields = type.shape->fields;
  const auto is_entity = [](const holm::Field& field) {
    return field.shape->kind == holm::Kind::kEntity;
  };
  for (const holm::Field& field : fields) {
    if (!field.attribute("owner")) continue;
    if (!is_entity(field)) reject(type, "its owner, " + std::string(field.name) + ", is no entity");
    return &field;
  }
  if (route == Route::kEveryone || type.role == Role::kComponent || type.role == Role::kMessage)
    return nullptr;
  const auto first = std::ranges::find_if(fields, is_entity);
  if (first == fields.end()) reject(type, "it needs an entity field for its player");
  return &*first;
}

/// False if the shape holds anything but floats.
bool add_glides(const holm::Shape& shape, Glide at, std::vector<Glide>& glides) {
  const auto add_part = [&](const holm::Shape& part, std::uint32_t offset) {
    return add_glides(part, {at.offset + offset, &part, at.is_angle}, glides);
  };
  if (shape.kind == holm::Kind::kStruct) {
    return std::ranges::all_of(shape.fields, [&](const holm::Field& field) {
      return add_part(*field.shape, field.offset);
    });
  }
  if (shape.kind == holm::Kind::kArray) {
    for (std::uint32_t i = 0; i < shape.count; ++i) {
      if (!add_part(*shape.element, i * shape.element->size)) return false;
    }
    return true;
  }
  glides.push_back(at);
  return shape.kind == holm::Kind::kF32 || shape.kind == holm::Kind::kF64;
}

std::vector<Glide> glides_of(const holm::Type& type) {
  std::vector<Glide> glides;
  for (const holm::Field& field : type.shape->fields) {
    const auto how = field.attribute("interpolated");
    if (!how) continue;
    const std::string name(field.name);
    if (!how->empty() && *how != "degrees")
      reject(type, name + R"( is interpolated in no known way; write "degrees" or nothing)");
    if (type.role != Role::kComponent ||
        !add_glides(*field.shape, {field.offset, field.shape, !how->empty()}, glides))
      reject(type, name + " is interpolated, which only the floats of a component can be");
  }
  return glides;
}

std::string hook_of(const holm::Type& type, const char* attribute) {
  if (type.role != Role::kMessage) return "";
  const std::string system(type.attribute(attribute).value_or(""));
  if (system.empty())
    reject(type, R"(a message needs the attributes "give" and "take", each naming a system)");
  return std::string(type.name.substr(0, type.name.find('.') + 1)) + system;
}

}  // namespace

Replicateds replicated_types(const holm::Plugin& plugin) {
  Replicateds all = {{plugin.find_type("holm.Parent")},
                     {plugin.find_type("input.Signal"), Route::kSignal}};
  for (const holm::Type* type : plugin.types_with("replicated")) {
    const Route route = route_of(*type);
    all.push_back({type, route, owner_of(*type, route), glides_of(*type), hook_of(*type, "give"),
                   hook_of(*type, "take"), plugin.find_type("player.Addressee")});
  }
  std::ranges::sort(all, {}, [](const Replicated& each) { return each.type->name; });
  return all;
}
