// From a snapshot, which may be damaged in any way, to a world.
#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "kernel/world/snapshot.hpp"

namespace holm::ecs {
namespace {

absl::Status damaged(const char* what) {
  return absl::DataLossError(absl::StrCat("the snapshot is damaged: ", what));
}

std::span<std::byte> bytes_of(std::string& text) { return std::as_writable_bytes(std::span(text)); }

std::vector<EntityId> entities_in(const std::string& bytes) {
  std::vector<EntityId> entities(bytes.size() / sizeof(EntityId));
  std::ranges::copy_n(bytes.data(), static_cast<std::ptrdiff_t>(entities.size() * sizeof(EntityId)),
                      reinterpret_cast<char*>(entities.data()));
  return entities;
}

/// The tables and resources of a snapshot on their way into a world.
class Loader {
 public:
  Loader(World& world, Snapshot& snapshot, Renaming rename)
      : world_(world),
        snapshot_(snapshot),
        adoption_(world.heap(), bytes_of(snapshot.heap), std::move(rename)) {}

  /// The world's id for a position in the snapshot's types.
  absl::StatusOr<TypeId> type_at(std::uint32_t position, Role role) const {
    if (position >= snapshot_.types.size()) return damaged("it refers to a type that it lacks");
    if (snapshot_.types[position].role != role) return damaged("a type is used in the wrong role");
    return world_.registry().find_like(snapshot_.types[position]);
  }

  /// Checks `rows` values and moves their strings and lists to the heap.
  absl::StatusOr<Values> adopt(std::uint32_t position, Role role, std::string& values,
                               std::uint64_t rows) {
    const absl::StatusOr<TypeId> type = type_at(position, role);
    if (!type.ok()) return type.status();
    const ValueLayout& layout = world_.registry().layout(*type);
    if (rows > EntityIndex::kMaxSlots || values.size() != rows * layout.size) {
      return damaged("some values have the wrong length");
    }
    if (auto status = adoption_.adopt(layout, bytes_of(values)); !status.ok()) return status;
    return Values{*type, bytes_of(values).data()};
  }

  /// Changes nothing but the heap.
  absl::Status prepare() {
    std::uint64_t bytes = world_.column_bytes();
    for (Snapshot::Table& table : snapshot_.tables) {
      if (table.entities.size() % sizeof(EntityId) != 0 ||
          table.columns.size() != table.types.size()) {
        return damaged("a table has the wrong size");
      }
      std::vector<Values>& columns = columns_.emplace_back();
      std::set<TypeId> seen;
      for (std::size_t i = 0; i < table.types.size(); ++i) {
        const auto values = adopt(table.types[i], Role::kComponent, table.columns[i],
                                  table.entities.size() / sizeof(EntityId));
        if (!values.ok()) return values.status();
        if (!seen.insert(values->type).second) return damaged("a table has a component twice");
        columns.push_back(*values);
        bytes += table.columns[i].size();
      }
    }
    if (bytes > World::kMaxColumnBytes) return absl::ResourceExhaustedError("the world is full");
    for (Snapshot::Resource& resource : snapshot_.resources) {
      const auto values = adopt(resource.type, Role::kResource, resource.value, 1);
      if (!values.ok()) return values.status();
      resources_.push_back(*values);
    }
    return absl::OkStatus();
  }

  /// `entities` has the ids for each table.
  void spawn(const std::vector<std::vector<EntityId>>& entities) {
    std::vector<EntityId> children;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      world_.spawn(entities[i], columns_[i]);
      if (std::ranges::count(columns_[i], kParent, &Values::type) > 0) {
        children.insert(children.end(), entities[i].begin(), entities[i].end());
      }
    }
    world_.link(children);
    for (const Values& resource : resources_) world_.set_resource(resource.type, resource.data);
  }

 private:
  World& world_;
  Snapshot& snapshot_;
  Adoption adoption_;
  std::vector<std::vector<Values>> columns_;
  std::vector<Values> resources_;
};

std::vector<std::vector<EntityId>> entities_by_table(const Snapshot& snapshot) {
  std::vector<std::vector<EntityId>> entities;
  entities.reserve(snapshot.tables.size());
  for (const auto& table : snapshot.tables) entities.push_back(entities_in(table.entities));
  return entities;
}

absl::Status restore_feeds(World& world, Snapshot& snapshot, Loader& loader) {
  std::vector<Cursor*> cursors;
  for (const Snapshot::Cursor& saved : snapshot.cursors) {
    if (saved.topic < Topic::kEvents || saved.topic > Topic::kChanged) {
      return damaged("a cursor has no known topic");
    }
    const auto type =
        loader.type_at(saved.type, saved.topic == Topic::kEvents ? Role::kEvent : Role::kComponent);
    if (!type.ok()) return type.status();
    cursors.push_back(&world.watch(saved.reader, *type, saved.topic));
    // Spawning has marked every entity for the readers that were there before.
    world.feeds().advance(*cursors.back());
  }
  for (Snapshot::Backlog& backlog : snapshot.backlogs) {
    absl::StatusOr<TypeId> type = loader.type_at(backlog.type, Role::kComponent);
    if (!type.ok()) {
      const auto events = loader.adopt(backlog.type, Role::kEvent, backlog.values, backlog.count);
      if (!events.ok()) return events.status();
      type = events->type;
    } else if (backlog.count > EntityIndex::kMaxSlots ||
               backlog.values.size() != backlog.count * sizeof(EntityId)) {
      return damaged("a list of removals has the wrong length");
    }
    world.feeds().queue(*type, {bytes_of(backlog.values), backlog.count});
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
  if (!world.index().slots().empty()) return absl::FailedPreconditionError("the world is in use");
  if (snapshot.slots > EntityIndex::kMaxSlots) return damaged("it has too many entities");
  Loader loader(world, snapshot, nullptr);
  if (absl::Status status = loader.prepare(); !status.ok()) return status;

  const auto entities = entities_by_table(snapshot);
  const std::vector<EntityId> free = entities_in(snapshot.free);
  std::vector<bool> taken(snapshot.slots);
  const auto take = [&](EntityId entity) {
    const std::uint32_t index = layout::index_of(entity);
    if (layout::generation_of(entity) == 0 || index >= taken.size() || taken[index]) return false;
    taken[index] = true;
    return true;
  };
  const auto take_all = [&](const auto& list) { return std::ranges::all_of(list, take); };
  if (!take_all(free) || !std::ranges::all_of(entities, take_all)) {
    return damaged("an entity is out of range, or there twice");
  }

  world.index().restore(snapshot.slots, free);
  loader.spawn(entities);
  if (world.dropped().total() > 0) return damaged("its parents are dead or form a cycle");
  absl::Status status = restore_feeds(world, snapshot, loader);
  world.tidy();
  return status;
}

absl::Status spawn_scene(World& world, Snapshot scene) {
  auto entities = entities_by_table(scene);
  std::vector<EntityId> old_ids;
  for (const auto& table : entities) old_ids.insert(old_ids.end(), table.begin(), table.end());
  std::ranges::sort(old_ids);
  if (std::ranges::adjacent_find(old_ids) != old_ids.end() ||
      std::ranges::binary_search(old_ids, layout::kNullEntity)) {
    return damaged("an entity is null, or there twice");
  }
  EntityIndex& index = world.index();
  const std::uint64_t count = old_ids.size();
  if (!index.can_claim(0, 1, count)) return absl::ResourceExhaustedError("the world is full");

  const auto rename = [&](EntityId old) {
    const auto found = std::ranges::lower_bound(old_ids, old);
    if (found == old_ids.end() || *found != old) return layout::kNullEntity;
    return layout::entity_on_offer(index.free(), static_cast<std::uint32_t>(index.slots().size()),
                                   found - old_ids.begin());
  };
  Loader loader(world, scene, rename);
  if (absl::Status status = loader.prepare(); !status.ok()) return status;
  for (auto& table : entities) std::ranges::transform(table, table.begin(), rename);
  index.claim({&count, 1});
  loader.spawn(entities);
  world.tidy();
  return absl::OkStatus();
}

}  // namespace holm::ecs
