// From a snapshot, which may be damaged in any way, to a world.
#include <algorithm>

#include "kernel/world/scene.hpp"
#include "kernel/world/snapshot.hpp"

namespace holm::ecs {
namespace {

absl::Status restore_backlog(World& world, const Snapshot& snapshot, Snapshot::Backlog backlog) {
  const Registry& registry = world.registry();
  absl::StatusOr<TypeId> type = type_at(registry, snapshot, backlog.type, Role::kComponent);
  const bool has_removals = type.ok();
  if (!has_removals) type = type_at(registry, snapshot, backlog.type, Role::kEvent);
  if (!type.ok()) return type.status();

  // A removal is an entity, and so is a holm.Parent.
  const ValueLayout& layout = registry.layout(has_removals ? kParent : *type);
  absl::Status status = check_values(layout, snapshot, backlog.values, backlog.count);
  if (!status.ok()) return status;
  status = Adoption(world.heap(), bytes_of(snapshot.heap))
               .adopt(layout, writable_bytes_of(backlog.values));
  world.feeds().queue(*type, {bytes_of(backlog.values), backlog.count});
  return status;
}

absl::Status restore_feeds(World& world, Snapshot& snapshot) {
  std::vector<Cursor*> cursors;
  for (const Snapshot::Cursor& saved : snapshot.cursors) {
    if (saved.topic < Topic::kEvents || saved.topic > Topic::kChanged) {
      return damaged("a cursor has no known topic");
    }
    const Role role = saved.topic == Topic::kEvents ? Role::kEvent : Role::kComponent;
    const auto type = type_at(world.registry(), snapshot, saved.type, role);
    if (!type.ok()) return type.status();
    cursors.push_back(&world.watch(saved.reader, *type, saved.topic));
  }
  for (Snapshot::Backlog& backlog : snapshot.backlogs) {
    absl::Status status = restore_backlog(world, snapshot, std::move(backlog));
    if (!status.ok()) return status;
  }
  for (std::size_t i = 0; i < cursors.size(); ++i) {
    const Snapshot::Cursor& saved = snapshot.cursors[i];
    if (is_queued(saved.topic) && !world.feeds().rewind(*cursors[i], saved.unread)) {
      return damaged("a cursor is behind its backlog");
    }
    for (const EntityId entity : entities_in(saved.entities)) {
      if (!world.locate(entity)) return damaged("a cursor marks a dead entity");
      cursors[i]->mark(entity);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status restore(World& world, Snapshot snapshot) {
  if (!world.index().slots().empty() || !world.feeds().cursors().empty()) {
    return absl::FailedPreconditionError("the world is in use");
  }
  if (snapshot.slots > EntityIndex::kMaxSlots) return damaged("it has too many entities");
  const absl::StatusOr<Scene> scene = Scene::compile(world.registry(), snapshot);
  if (!scene.ok()) return scene.status();

  const std::vector<EntityId> free = entities_in(snapshot.free);
  std::vector<bool> taken(snapshot.slots);
  const auto take = [&](EntityId entity) {
    const std::uint32_t index = layout::index_of(entity);
    if (layout::generation_of(entity) == 0 || index >= taken.size() || taken[index]) return false;
    taken[index] = true;
    return true;
  };
  if (!std::ranges::all_of(free, take) || !std::ranges::all_of(scene->entities(), take)) {
    return damaged("an entity is out of range, or there twice");
  }

  world.index().restore(snapshot.slots, free);
  const std::uint64_t dropped = world.dropped().total();
  if (absl::Status status = scene->restore(world); !status.ok()) return status;
  if (world.dropped().total() > dropped) return damaged("its parents are dead or form a cycle");
  absl::Status status = restore_feeds(world, snapshot);
  world.clean_up();
  return status;
}

}  // namespace holm::ecs
