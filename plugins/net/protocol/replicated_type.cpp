#include "replicated_type.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

using holm::Role;

[[noreturn]] void reject(const holm::Type& type, const std::string& why) {
  throw std::invalid_argument(std::string(type.name) + " cannot be replicated: " + why);
}

Route route_of(const holm::Type& type) {
  const std::string_view written = type.attribute("replicated").value_or("");
  if (type.role == Role::kOptions) reject(type, "each machine has its own options");
  if (written.empty()) return Route::kEveryone;
  if (written == "owner") return Route::kOwner;
  if (written != "request")
    reject(type,
           '"' + std::string(written) + R"(" is no route; write "owner", "request" or nothing)");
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
bool add_interpolated(const holm::Shape& shape, InterpolatedField at,
                      std::vector<InterpolatedField>& interpolated) {
  const auto add_part = [&](const holm::Shape& part, std::uint32_t offset) {
    return add_interpolated(part, {at.offset + offset, &part, at.is_angle}, interpolated);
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
  interpolated.push_back(at);
  return shape.kind == holm::Kind::kF32 || shape.kind == holm::Kind::kF64;
}

std::vector<InterpolatedField> interpolated_fields(const holm::Type& type) {
  std::vector<InterpolatedField> interpolated;
  for (const holm::Field& field : type.shape->fields) {
    const auto how = field.attribute("interpolated");
    if (!how) continue;
    const std::string name(field.name);
    if (!how->empty() && *how != "degrees" && *how != "rotation")
      reject(type,
             name + R"( is interpolated in no known way; write "degrees", "rotation" or nothing)");
    const std::size_t first = interpolated.size();
    if (type.role != Role::kComponent ||
        !add_interpolated(*field.shape, {field.offset, field.shape, !how->empty()}, interpolated))
      reject(type, name + " is interpolated, which only the floats of a component can be");
    if (*how != "rotation") continue;
    if (interpolated.size() != first + 3)
      reject(type, name + " is interpolated as a rotation, which takes a pitch, a yaw and a roll");
    interpolated[first].begins_rotation = true;
  }
  return interpolated;
}

std::string hook_of(const holm::Type& type, const char* attribute) {
  if (type.role != Role::kMessage) return "";
  const std::string system(type.attribute(attribute).value_or(""));
  if (system.empty())
    reject(type, R"(a message needs the attributes "give" and "take", each naming a system)");
  return std::string(type.name.substr(0, type.name.find('.') + 1)) + system;
}

}  // namespace

ReplicatedTypes replicated_types(const holm::Plugin& plugin) {
  ReplicatedTypes all = {{plugin.find_type("holm.Parent")},
                         {plugin.find_type("input.Signal"), Route::kSignal}};
  for (const holm::Type* type : plugin.types_with("replicated")) {
    if (type->role == Role::kResource && type->attribute("setting")) continue;
    const Route route = route_of(*type);
    all.push_back({type, route, owner_of(*type, route), interpolated_fields(*type),
                   hook_of(*type, "give"), hook_of(*type, "take"),
                   plugin.find_type("player.Addressee")});
  }
  std::ranges::sort(all, {}, [](const ReplicatedType& each) { return each.type->name; });
  return all;
}
