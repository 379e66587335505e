#include "data/registry.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace holm::detail {
namespace {

using Label = std::pair<std::string_view, std::string_view>;
using Member = std::pair<const Shape*, std::string_view>;

struct Registry {
  std::vector<TypeEntry*> types;
  std::map<Member, std::set<Label>> attributes;
  std::map<Member, std::vector<std::string_view>> former_names;
  std::set<const Shape*> transient;
  std::map<const Shape*, void (*)(void*)> defaults;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

TypeEntry::TypeEntry(const Shape& type_shape, Role type_role, void (*construct)(void*))
    : shape(&type_shape), role(type_role), make_default(construct) {
  registry().types.push_back(this);
}

StructDefault::StructDefault(const Shape& shape, void (*make)(void*)) {
  registry().defaults[&shape] = make;
}

Annotation::Annotation(const Shape& shape, std::string_view field_name, Attribute attribute) {
  registry().attributes[{&shape, field_name}].emplace(attribute.name, attribute.value);
}

Annotation::Annotation(const Shape& transient_shape) {
  registry().transient.insert(&transient_shape);
}

Renaming::Renaming(const Shape& shape, std::string_view member,
                   std::initializer_list<std::string_view> former_names) {
  // A macro in a header comes once for each file that includes it.
  std::vector<std::string_view>& known = registry().former_names[{&shape, member}];
  for (const std::string_view name : former_names) {
    if (std::ranges::find(known, name) == known.end()) known.push_back(name);
  }
}

std::span<TypeEntry* const> registered_types() { return registry().types; }

std::vector<Attribute> attributes_of(const Shape& shape, std::string_view field) {
  std::vector<Attribute> result;
  const auto found = registry().attributes.find({&shape, field});
  if (found == registry().attributes.end()) return result;
  for (const auto& [name, value] : found->second) result.push_back({name, value});
  return result;
}

std::span<const std::string_view> former_names_of(const Shape& shape, std::string_view member) {
  const auto found = registry().former_names.find({&shape, member});
  if (found == registry().former_names.end()) return {};
  return found->second;
}

bool make_default(const Shape& shape, void* storage) {
  const auto found = registry().defaults.find(&shape);
  if (found != registry().defaults.end()) found->second(storage);
  return found != registry().defaults.end();
}

bool is_transient(const Shape& shape) { return registry().transient.contains(&shape); }

}  // namespace holm::detail
