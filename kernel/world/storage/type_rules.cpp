#include "kernel/world/storage/type_rules.hpp"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "holm/suggestion.hpp"

namespace holm::ecs {
namespace {

std::string trimmed(const std::string& text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

std::string in_package_of(const Type& owner, const std::string& name) {
  return std::string(package_of(owner.name)) + "." + name;
}

absl::Status read_required(const Registry& registry, TypeId id, const std::string& text,
                           TypeRules& rules) {
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(text, ','))) {
    const std::string name = trimmed(word);
    const absl::StatusOr<TypeId> other = registry.find(
        name.find('.') == std::string::npos ? in_package_of(registry.type(id), name) : name,
        Role::kComponent);
    if (!other.ok()) return other.status();
    if (*other < kBuiltInTypes) return absl::InvalidArgumentError(name + " has no default to add");
    rules.required[id].push_back(*other);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::int64_t> value_named(const Shape& shape, const std::string& word) {
  std::map<std::string, std::int64_t> values;
  if (shape.kind == Kind::kBool) values = {{"false", 0}, {"true", 1}};
  for (const Enumerator& each : shape.enumerators) values[each.name] = each.value;
  if (values.contains(word)) return values[word];
  if (std::int64_t number = 0;
      values.empty() && shape.kind <= Kind::kU64 && absl::SimpleAtoi(word, &number))
    return number;
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const auto& [name, value] : values) names.push_back(name);
  return absl::InvalidArgumentError(
      absl::StrCat("the field has no value \"", word, "\"", suggestion(word, names)));
}

absl::Status read_scope(const Registry& registry, TypeId id, const std::string& text,
                        TypeRules& rules) {
  const std::size_t equals = text.find('=');
  std::string path = trimmed(text.substr(0, equals));
  const std::string own = in_package_of(registry.type(id), path.substr(0, path.find('.')));
  if (std::ranges::count(path, '.') < 2 || registry.by_name().contains(own))
    path = in_package_of(registry.type(id), path);
  const std::size_t dot = path.find('.', path.find('.') + 1);
  if (equals == std::string::npos || dot == std::string::npos)
    return absl::InvalidArgumentError(R"(write it like "Game.mode=playing")");
  const absl::StatusOr<TypeId> resource = registry.find(path.substr(0, dot), Role::kResource);
  if (!resource.ok()) return resource.status();
  const std::string field = path.substr(dot + 1);
  const absl::StatusOr<FieldPlace> place = find_field(registry.type(*resource), field);
  if (!place.ok()) return place.status();
  const absl::StatusOr<std::int64_t> value =
      value_named(*place->shape, trimmed(text.substr(equals + 1)));
  if (value.ok()) rules.scopes.push_back({id, *resource, field, *value});
  return value.status();
}

absl::Status read_reference(const Type& type, TypeId id, const Field& field, std::uint32_t offset,
                            const std::string& text, TypeRules& rules) {
  using enum TypeRules::OnDespawn;
  if (field.shape.kind != Kind::kEntity || type.role > Role::kResource)
    return absl::InvalidArgumentError("it is for an entity field of a component or a resource");
  if (text != "clear" && type.role == Role::kResource)
    return absl::InvalidArgumentError(R"(in a resource, write "clear")");
  if (text != "clear" && text != "remove" && text != "despawn")
    return absl::InvalidArgumentError(R"(write "clear", "remove" or "despawn")");
  const TypeRules::OnDespawn unless_cleared = text == "remove" ? kRemove : kDespawn;
  rules.references.push_back({id, offset, text == "clear" ? kClear : unless_cleared});
  return absl::OkStatus();
}

absl::Status about(const std::string& owner, const Attribute& attribute,
                   const absl::Status& status) {
  if (status.ok()) return status;
  return absl::InvalidArgumentError(absl::StrCat("the attribute `", attribute.name, "` of ", owner,
                                                 " is wrong: ", status.message()));
}

absl::Status read_references(const Type& type, TypeId id, const Shape& shape, std::uint32_t offset,
                             TypeRules& rules) {
  absl::Status status;
  for (const Field& field : shape.fields) {
    for (const Attribute& attribute : field.attributes) {
      if (attribute.name != "on_despawn") continue;
      status.Update(
          about(type.name + "." + field.name, attribute,
                read_reference(type, id, field, offset + field.offset, attribute.value, rules)));
    }
    status.Update(read_references(type, id, field.shape, offset + field.offset, rules));
  }
  return status;
}

}  // namespace

TypeRules::TypeRules(const Registry& registry) {
  for (const auto& [name, id] : registry.by_name()) add(registry, id).IgnoreError();
}

absl::Status TypeRules::add(const Registry& registry, TypeId id) {
  const Type& type = registry.type(id);
  absl::Status status = read_references(type, id, type.shape, 0, *this);
  for (const Attribute& attribute : type.attributes) {
    if (attribute.name != "requires" && attribute.name != "ends_with") continue;
    const auto read = attribute.name == "requires" ? read_required : read_scope;
    status.Update(about(type.name, attribute,
                        type.role == Role::kComponent
                            ? read(registry, id, attribute.value, *this)
                            : absl::InvalidArgumentError("it is for a component")));
  }
  return status;
}

}  // namespace holm::ecs
