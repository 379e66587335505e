// The entities and resources of a snapshot, checked once and ready to go into a world many times.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/world/snapshot.hpp"

namespace holm::ecs {

class Scene {
 public:
  /// Takes the snapshot's tables and resources, and leaves the rest of it. The heap stays only if
  /// a backlog needs it.
  static absl::StatusOr<Scene> compile(const Registry& registry, Snapshot& snapshot);

  /// The entities get `claimed` as their ids, in the order of their own. Entity fields follow, and
  /// one that names nothing in the scene becomes null.
  void spawn(World& world, std::span<const EntityId> claimed) const;

  /// Claims ids, spawns, and sets the resources. After an error nothing has changed.
  absl::Status add_to(World& world) const;

  /// Whether add_to() would succeed.
  [[nodiscard]] bool has_room_in(const World& world) const;
  /// Just that one, if the scene has it.
  void set_resource(World& world, TypeId type) const;

  /// The entities keep their ids, which the world's index has room for; the resources are set.
  absl::Status restore(World& world) const;

  /// For a registry that has every id of `before`. What cannot be carried over by name takes its
  /// default, and a type with another role is left out.
  void convert(const Registry& before, const Registry& after);

  /// Sorted, and no two equal.
  [[nodiscard]] const std::vector<EntityId>& entities() const { return entities_; }
  [[nodiscard]] std::size_t size() const { return entities_.size(); }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// Whether the heap has room for its strings and lists.
  [[nodiscard]] bool fits(const Heap& heap) const { return heap.has_room(heap_.size()); }
  /// Those that it has values for.
  [[nodiscard]] std::vector<TypeId> resources() const;

 private:
  struct Column {
    TypeId type;
    std::string values;
  };
  struct Rows {
    std::vector<EntityId> entities;
    std::vector<Column> columns;
    std::vector<std::string> unsaved;
  };

  [[nodiscard]] Renaming renaming(std::span<const EntityId> claimed) const;
  absl::Status place(World& world, const Renaming& rename, bool with_resources) const;

  std::vector<Rows> tables_;
  std::vector<Column> resources_;
  std::string heap_;
  std::vector<EntityId> entities_;
  std::uint64_t bytes_ = 0;
};

// For the readers of snapshots, which may be damaged in any way.

absl::Status damaged(const std::string& what);
std::vector<EntityId> entities_in(const std::string& bytes);

/// The registry's id for a position in the snapshot's types.
absl::StatusOr<TypeId> type_at(const Registry& registry, const Snapshot& snapshot,
                               std::uint32_t position, Role role);

/// Whether `values` are `rows` sound values, with their strings and lists in the snapshot.
absl::Status check_values(const ValueLayout& layout, const Snapshot& snapshot,
                          const std::string& values, std::uint64_t rows);

}  // namespace holm::ecs
