// What the attributes `requires`, `ends_with` and `on_despawn` say; see proto/holm/v1/types.proto.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/world/registry.hpp"

namespace holm::ecs {

struct TypeRules {
  enum class OnDespawn : std::uint8_t { kClear, kRemove, kDespawn };
  /// An entity field.
  struct Reference {
    TypeId type;
    std::uint32_t offset;
    OnDespawn action;
  };
  /// The entities with `type` end when the field ceases to have the value.
  struct Scope {
    TypeId type;
    TypeId resource;
    std::string field;
    std::int64_t value;
  };

  TypeRules() = default;
  /// It leaves out a rule with an error, which a type that is only in a save may have.
  explicit TypeRules(const Registry& registry);

  absl::Status add(const Registry& registry, TypeId id);

  std::map<TypeId, std::vector<TypeId>> required;
  // These two are in order of their types' names.
  std::vector<Reference> references;
  std::vector<Scope> scopes;
};

}  // namespace holm::ecs
