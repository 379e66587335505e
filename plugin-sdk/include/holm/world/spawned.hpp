// The ids of entities that a run spawns, which it knows at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "holm/data/entity.hpp"
#include "holm/layout/entity.hpp"

namespace holm {

class Commands;

namespace detail {

struct Scene;

/// The ids that a run's spawns receive.
struct SpawnIds {
  std::span<const layout::EntityId> free;
  std::uint32_t slots = 0;
  std::uint32_t lane = 0;
  std::uint32_t lanes = 1;

  Entity operator[](std::uint64_t nth) const {
    return Entity(layout::entity_on_offer(free, slots, layout::spawn_position(lane, lanes, nth)));
  }
};

}  // namespace detail

/// The entities of one spawn_batch. It expires when the run ends; the ids do not.
class Batch {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  Entity operator[](std::size_t index) const { return (*spawn_ids_)[first_ + index]; }

 private:
  friend Commands;
  Batch(const detail::SpawnIds* spawn_ids, std::uint64_t first, std::size_t size)
      : spawn_ids_(spawn_ids), first_(first), size_(size) {}

  const detail::SpawnIds* spawn_ids_;
  std::uint64_t first_;
  std::size_t size_;
};

/// The entities of one copy of a scene or prefab, in the scene's order.
class SpawnedScene : public Batch {
 public:
  /// The first entity; null if the scene is empty.
  [[nodiscard]] Entity root() const { return size() == 0 ? Entity() : Batch::operator[](0); }

  /// The entity with this `id` in the scene. Throws std::logic_error if there is none.
  [[nodiscard]] Entity named(std::string_view name) const;

 private:
  friend Commands;
  SpawnedScene(Batch entities, const detail::Scene* scene) : Batch(entities), scene_(scene) {}

  const detail::Scene* scene_;
};

}  // namespace holm
