#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // The lightest header that declares std::hash.

#include "holm/layout/entity.hpp"

namespace holm {

/// The id of an entity. An id is never used again, so one that outlives its entity is
/// harmless: look-ups miss, and commands are dropped.
class Entity {
 public:
  /// The null entity, which is never alive.
  constexpr Entity() = default;
  constexpr explicit Entity(std::uint64_t id) : id_(id) {}

  [[nodiscard]] constexpr std::uint64_t id() const { return id_; }
  /// Small, and unique among living entities.
  [[nodiscard]] constexpr std::uint32_t index() const { return layout::index_of(id_); }
  [[nodiscard]] constexpr std::uint32_t generation() const { return layout::generation_of(id_); }

  /// Whether it is not null. Context::alive says whether it lives.
  constexpr explicit operator bool() const { return id_ != layout::kNullEntity; }

  friend constexpr std::strong_ordering operator<=>(Entity, Entity) = default;

 private:
  layout::EntityId id_ = layout::kNullEntity;
};

}  // namespace holm

template <>
struct std::hash<holm::Entity> {
  std::size_t operator()(holm::Entity entity) const noexcept { return entity.id(); }
};
