// From a world to a snapshot.
#include <algorithm>

#include "kernel/os/pages.hpp"
#include "kernel/world/snapshot.hpp"

namespace holm::ecs {
namespace {

template <typename T>
void append(std::string& to, std::span<T> items) {
  if (!items.empty()) to.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

// Every type goes in, so that a snapshot's type positions are the world's type ids.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(const World& world, Renaming rename = nullptr)
      : world_(world), localization_(world.heap(), snapshot.heap, std::move(rename)) {
    const Registry& registry = world.registry();
    for (TypeId id = 0; id < registry.size(); ++id) snapshot.types.push_back(registry.type(id));
  }

  void add_table(const Table& table, const std::vector<TypeId>& types) {
    Snapshot::Table& copy = snapshot.tables.emplace_back();
    copy.types = types;
    os::reserve_huge_pages(copy.entities, table.rows() * sizeof(EntityId));
    for (const Table::Chunk& chunk : table.chunks()) append(copy.entities, table.entities(chunk));
    for (const TypeId type : types) copy.columns.push_back(column(table, type));
  }

  void add_entity(EntityId entity, World::Location at) {
    Snapshot::Table& copy = snapshot.tables.emplace_back();
    copy.types = at.table->types();
    append(copy.entities, std::span(&entity, 1));
    for (std::size_t i = 0; i < copy.types.size(); ++i) {
      std::string& value = copy.columns.emplace_back();
      const TypeId type = copy.types[i];
      append(value, Bytes(at.table->value(i, at.row), world_.registry().layout(type).size));
      make_local(type, value);
    }
  }

  void add_resource(TypeId type) {
    snapshot.resources.push_back({type, column(world_.resource(type), type)});
  }

  void add_backlog(TypeId type) {
    const Queued queued = world_.feeds().backlog(type);
    if (queued.count == 0) return;
    std::string values;
    append(values, queued.values);
    if (world_.registry().type(type).role == Role::kEvent) make_local(type, values);
    snapshot.backlogs.push_back({type, queued.count, std::move(values)});
  }

  void add_cursor(const Cursor& cursor) {
    std::string marked;
    const std::span<const Slot> slots = world_.index().slots();
    for (std::uint32_t index = 0; cursor.may_have_marks() && index < slots.size(); ++index) {
      const EntityId entity = layout::make_entity(index, slots[index].generation);
      if (cursor.is_marked(entity)) append(marked, std::span(&entity, 1));
    }
    snapshot.cursors.push_back({cursor.reader, cursor.type, cursor.topic,
                                world_.feeds().unread(cursor).count, std::move(marked)});
  }

  Snapshot snapshot;

 private:
  std::string column(const Table& table, TypeId type) {
    std::string values;
    os::reserve_huge_pages(values, std::size_t{table.rows()} * world_.registry().layout(type).size);
    for (const Table::Chunk& chunk : table.chunks()) {
      append(values, table.values(*table.column_of(type), chunk));
    }
    make_local(type, values);
    return values;
  }

  void make_local(TypeId type, std::string& values) {
    localization_.localize(world_.registry().layout(type), writable_bytes_of(values));
  }

  const World& world_;
  Localization localization_;
};

Renaming forget_dead(const World& world) {
  return [&](EntityId entity) { return world.locate(entity) ? entity : layout::kNullEntity; };
}

}  // namespace

Snapshot select(const World& world, std::span<const TypeId> types) {
  const bool everything = types.empty();
  SnapshotWriter writer(world, everything ? nullptr : forget_dead(world));
  std::vector<TypeId> components;
  for (TypeId type = 0; type < world.registry().size(); ++type) {
    const bool named = std::ranges::count(types, type) > 0;
    if (world.registry().type(type).role != Role::kResource) {
      if (named) components.push_back(type);
    } else if (named || (everything && world.registry().type(type).successor.empty())) {
      writer.add_resource(type);
    }
  }
  for (const auto& table : world.tables()) {
    if (everything) {
      writer.add_table(*table, table->types());
    } else if (!components.empty() && std::ranges::includes(table->types(), components)) {
      writer.add_table(*table, components);
    }
  }
  return std::move(writer.snapshot);
}

Snapshot select_entities(const World& world, std::span<const EntityId> entities) {
  SnapshotWriter writer(world, forget_dead(world));
  for (const EntityId entity : entities) {
    if (const auto at = world.locate(entity)) writer.add_entity(entity, *at);
  }
  return std::move(writer.snapshot);
}

Snapshot select_nothing(const World& world) { return std::move(SnapshotWriter(world).snapshot); }

void add_unread(const World& world, const Cursor& cursor, Snapshot& snapshot) {
  const Queued unread = world.feeds().unread(cursor);
  Snapshot::Backlog& backlog =
      snapshot.backlogs.emplace_back(Snapshot::Backlog{cursor.type, unread.count, {}});
  append(backlog.values, unread.values);
  world.heap().make_local(world.registry().layout(cursor.type), writable_bytes_of(backlog.values),
                          snapshot.heap);
}

Snapshot take_snapshot(const World& world, Transient transient) {
  const auto is_transient = [&](TypeId type) {
    return transient == Transient::kLeftOut && world.registry().type(type).transient;
  };
  SnapshotWriter writer(world);
  for (const auto& table : world.tables()) {
    std::vector<TypeId> types = table->types();
    std::vector<std::string> unsaved = table->unsaved();
    for (const TypeId type : types) {
      if (is_transient(type)) unsaved.push_back(world.registry().type(type).name);
    }
    std::erase_if(types, is_transient);
    writer.add_table(*table, types);
    writer.snapshot.tables.back().unsaved = std::move(unsaved);
  }
  for (TypeId type = 0; type < world.registry().size(); ++type) {
    if (is_transient(type) ||
        (transient == Transient::kLeftOut && is_setting(world.registry().type(type))))
      continue;
    if (world.registry().type(type).role == Role::kResource) writer.add_resource(type);
    writer.add_backlog(type);
  }
  for (const Cursor& cursor : world.feeds().cursors()) {
    if (!is_transient(cursor.type)) writer.add_cursor(cursor);
  }
  writer.snapshot.slots = static_cast<std::uint32_t>(world.index().slots().size());
  append(writer.snapshot.free, world.index().free());
  return std::move(writer.snapshot);
}

}  // namespace holm::ecs
