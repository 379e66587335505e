#include "registry.hpp"

#include <map>
#include <set>
#include <utility>

namespace holm::detail {
namespace {

using Label = std::pair<std::string_view, std::string_view>;

struct Registry {
  std::vector<TypeEntry*> types;
  std::map<std::pair<const Shape*, std::string_view>, std::set<Label>> attributes;
  std::set<const Shape*> transient;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

TypeEntry::TypeEntry(const Shape& its_shape, Role its_role, void (*its_default)(void*))
    : shape(&its_shape), role(its_role), make_default(its_default) {
  registry().types.push_back(this);
}

Annotation::Annotation(const Shape& shape, std::string_view field_name, Attribute attribute) {
  registry().attributes[{&shape, field_name}].emplace(attribute.name, attribute.value);
}

Annotation::Annotation(const Shape& transient_shape) {
  registry().transient.insert(&transient_shape);
}

std::span<TypeEntry* const> registered_types() { return registry().types; }

std::vector<Attribute> attributes_of(const Shape& shape, std::string_view field) {
  std::vector<Attribute> result;
  const auto found = registry().attributes.find({&shape, field});
  if (found == registry().attributes.end()) return result;
  for (const auto& [name, value] : found->second) result.push_back({name, value});
  return result;
}

bool is_transient(const Shape& shape) { return registry().transient.contains(&shape); }

}  // namespace holm::detail
