#include "kernel/world/scene.hpp"

#include <algorithm>
#include <deque>

#include "holm/layout/command.hpp"
#include "kernel/world/conversion.hpp"

namespace holm::ecs {

absl::Status damaged(const std::string& what) {
  return absl::DataLossError("it is damaged: " + what);
}

std::vector<EntityId> entities_in(const std::string& bytes) {
  std::vector<EntityId> entities(bytes.size() / sizeof(EntityId));
  std::copy_n(bytes.data(), entities.size() * sizeof(EntityId),
              reinterpret_cast<char*>(entities.data()));
  return entities;
}

absl::StatusOr<TypeId> type_at(const Registry& registry, const Snapshot& snapshot,
                               std::uint32_t position, Role role) {
  if (position >= snapshot.types.size()) return damaged("it refers to a type that it lacks");
  if (snapshot.types[position].role != role) return damaged("a type is used in the wrong role");
  return registry.find_like(snapshot.types[position]);
}

absl::Status check_values(const ValueLayout& layout, const Snapshot& snapshot,
                          const std::string& values, std::uint64_t rows) {
  if (rows > EntityIndex::kMaxSlots || values.size() != rows * layout.size) {
    return damaged("some values have the wrong length");
  }
  const absl::Status status = check_local(layout, values, snapshot.heap);
  return status.ok() ? status : damaged("it has " + std::string(status.message()));
}

absl::StatusOr<Scene> Scene::compile(const Registry& registry, Snapshot& snapshot) {
  Scene scene;
  const auto take = [&](std::uint32_t position, Role role, std::string& values, std::uint64_t rows,
                        std::vector<Column>& columns) {
    const absl::StatusOr<TypeId> type = type_at(registry, snapshot, position, role);
    if (!type.ok()) return type.status();
    if (std::ranges::count(columns, *type, &Column::type) > 0)
      return damaged("it has a type twice");
    absl::Status status = check_values(registry.layout(*type), snapshot, values, rows);
    scene.bytes_ += values.size();
    columns.push_back({*type, std::move(values)});
    return status;
  };

  for (Snapshot::Table& table : snapshot.tables) {
    if (table.entities.size() % sizeof(EntityId) != 0 ||
        table.columns.size() != table.types.size()) {
      return damaged("a table has the wrong size");
    }
    Rows& rows = scene.tables_.emplace_back(Rows{entities_in(table.entities), {}, table.unsaved});
    std::ranges::sort(rows.unsaved);
    scene.entities_.insert(scene.entities_.end(), rows.entities.begin(), rows.entities.end());
    for (std::size_t i = 0; i < table.types.size(); ++i) {
      absl::Status status = take(table.types[i], Role::kComponent, table.columns[i],
                                 rows.entities.size(), rows.columns);
      if (!status.ok()) return status;
    }
  }
  for (Snapshot::Resource& resource : snapshot.resources) {
    absl::Status status = take(resource.type, Role::kResource, resource.value, 1, scene.resources_);
    if (!status.ok()) return status;
  }

  std::ranges::sort(scene.entities_);
  if (std::ranges::adjacent_find(scene.entities_) != scene.entities_.end() ||
      std::ranges::binary_search(scene.entities_, layout::kNullEntity)) {
    return damaged("an entity is null, or there twice");
  }
  scene.heap_ = snapshot.backlogs.empty() ? std::exchange(snapshot.heap, {}) : snapshot.heap;
  return scene;
}

void Scene::convert(const Registry& before, const Registry& after) {
  Heap heap;
  const auto convert_all = [&](std::vector<Column>& columns, std::uint64_t rows) {
    std::erase_if(columns, [&](const Column& column) {
      return before.type(column.type).role != after.type(column.type).role;
    });
    for (auto& [id, values] : columns) {
      const Type& type = after.type(id);
      if (!layout_difference(type, before.type(id))) continue;
      std::string fallback = type.default_value;
      // Both were checked when they came in.
      Adoption(heap, bytes_of(type.default_heap))
          .adopt(after.layout(id), writable_bytes_of(fallback))
          .IgnoreError();
      Adoption(heap, bytes_of(heap_))
          .adopt(before.layout(id), writable_bytes_of(values))
          .IgnoreError();
      bytes_ -= values.size();
      values = Conversion(before.type(id).shape, type.shape, type.name)
                   .apply(bytes_of(values), rows, bytes_of(fallback), heap);
      bytes_ += values.size();
      heap_.resize(layout::padded(heap_.size()));
      heap.make_local(after.layout(id), writable_bytes_of(values), heap_);
    }
  };
  for (Rows& rows : tables_) convert_all(rows.columns, rows.entities.size());
  convert_all(resources_, 1);
}

Renaming Scene::renaming(std::span<const EntityId> claimed) const {
  return [this, claimed](EntityId old) {
    const auto found = std::ranges::lower_bound(entities_, old);
    const bool known = found != entities_.end() && *found == old;
    return known ? claimed[found - entities_.begin()] : layout::kNullEntity;
  };
}

void Scene::spawn(World& world, std::span<const EntityId> claimed) const {
  // Only a full heap can refuse, and the commands were checked against that.
  place(world, renaming(claimed), false).IgnoreError();
}

bool Scene::has_room_in(const World& world) const {
  return world.index().can_claim(0, 1, size()) &&
         world.column_bytes() + bytes_ <= World::kMaxColumnBytes && fits(world.heap());
}

void Scene::set_resource(World& world, TypeId type) const {
  const auto found = std::ranges::find(resources_, type, &Column::type);
  if (found == resources_.end()) return;
  std::string value = found->values;
  Adoption adoption(world.heap(), bytes_of(heap_), [](EntityId) { return layout::kNullEntity; });
  if (adoption.adopt(world.registry().layout(type), writable_bytes_of(value)).ok())
    world.set_resource(type, bytes_of(value).data());
}

absl::Status Scene::add_to(World& world) const {
  const std::uint64_t count = size();
  if (!has_room_in(world)) return absl::ResourceExhaustedError("the world has no room for it");
  absl::Status status = place(world, renaming(world.index().claim({&count, 1}).front()), true);
  world.clean_up();
  return status;
}

absl::Status Scene::restore(World& world) const {
  if (bytes_ > World::kMaxColumnBytes) return damaged("it has more components than a world can");
  absl::Status status = place(world, nullptr, true);
  world.forget_unsettled();
  return status;
}

std::vector<TypeId> Scene::resources() const {
  std::vector<TypeId> types;
  std::ranges::transform(resources_, std::back_inserter(types), &Column::type);
  return types;
}

absl::Status Scene::place(World& world, const Renaming& rename, bool with_resources) const {
  absl::Status status;
  Adoption adoption(world.heap(), bytes_of(heap_), rename);
  std::deque<std::string> copies;
  const auto adopt = [&](const Column& column) {
    const ValueLayout& layout = world.registry().layout(column.type);
    if (!layout.has_handles && !(rename && layout.has_entities)) {
      return Values{column.type, bytes_of(column.values).data()};
    }
    const std::span copy = writable_bytes_of(copies.emplace_back(column.values));
    if (status.ok()) status = adoption.adopt(layout, copy);
    // No handle may stay local.
    if (!status.ok()) std::ranges::fill(copy, std::byte{});
    return Values{column.type, copy.data()};
  };

  std::vector<EntityId> children;
  for (const Rows& rows : tables_) {
    std::vector<EntityId> entities = rows.entities;
    if (rename) std::ranges::transform(entities, entities.begin(), rename);
    std::vector<Values> columns;
    std::ranges::transform(rows.columns, std::back_inserter(columns), adopt);
    world.spawn(entities, columns, rows.unsaved);
    if (std::ranges::count(columns, kParent, &Values::type) > 0) {
      children.insert(children.end(), rows.entities.begin(), rows.entities.end());
    }
    copies.clear();
  }
  // That is the order of the scene's file.
  if (rename && world.lists_children()) std::ranges::sort(children);
  if (rename) std::ranges::transform(children, children.begin(), rename);
  world.link(children);
  if (!with_resources) return status;
  for (const Column& resource : resources_) world.set_resource(resource.type, adopt(resource).data);
  return status;
}

}  // namespace holm::ecs
