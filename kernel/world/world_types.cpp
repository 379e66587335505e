// Giving a world other types, and taking them back.
#include <algorithm>

#include "kernel/os/pages.hpp"
#include "kernel/world/world.hpp"

namespace holm::ecs {

void World::make_store(TypeId id) {
  const Type& type = registry_.type(id);
  const ValueLayout& layout = registry_.layout(id);
  if (type.role > Role::kResource || layout.size == 0) return;
  const bool sealed = id == kParent;
  storage_.stores[id] = std::make_unique<ColumnStore>(
      type.name, layout.size,
      sealed ? os::Segment::Sharing::kSealed : os::Segment::Sharing::kWritable);
  // A failed run's local handles mean nothing once its outbox is gone, so they must be undone.
  if (!sealed && (rollback_ || layout.has_handles)) keep_copy(id);
}

std::string World::default_of(TypeId id) {
  const Type& type = registry_.type(id);
  std::string value = type.default_value;
  // The registry has tried this default.
  Adoption(heap_, bytes_of(type.default_heap))
      .adopt(registry_.layout(id), writable_bytes_of(value))
      .IgnoreError();
  return value;
}

void World::make_resource(TypeId id) {
  if (registry_.type(id).role != Role::kResource) return;
  const std::string value = default_of(id);
  const std::byte* data = bytes_of(value).data();
  if (resources_.contains(id)) {
    set_resource(id, data);
  } else {
    resources_[id] = std::make_unique<Table>(storage_, std::vector{id});
    resources_[id]->append({&layout::kNullEntity, 1}, {&data, 1});
  }
}

std::vector<Table*> World::tables_with(TypeId type) const {
  std::vector<Table*> found;
  if (resources_.contains(type)) found.push_back(resources_.at(type).get());
  for (const auto& table : tables_) {
    if (table->column_of(type)) found.push_back(table.get());
  }
  return found;
}

std::uint64_t World::count(TypeId type) const {
  if (registry_.type(type).role == Role::kEvent) return feeds_.backlog(type).count;
  std::uint64_t rows = 0;
  for (const Table* table : tables_with(type)) rows += table->rows();
  return rows;
}

std::string World::values_of(TypeId type) const {
  std::string values;
  os::reserve_huge_pages(values, count(type) * registry_.layout(type).size);
  const auto append = [&](Bytes bytes) {
    if (!bytes.empty()) values.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  if (registry_.type(type).role == Role::kEvent) append(feeds_.backlog(type).values);
  for (const ColumnRef ref : columns_of(type)) {
    for (const Table::Chunk& chunk : ref.table->chunks())
      append(ref.table->values(ref.column, chunk));
  }
  return values;
}

std::vector<EntityId> World::entities_with(TypeId type) const {
  std::vector<EntityId> entities;
  for (const Table* table : tables_with(type)) {
    for (const Table::Chunk& chunk : table->chunks())
      std::ranges::copy(table->entities(chunk), std::back_inserter(entities));
  }
  return entities;
}

void World::populate(TypeId type) const {
  for (const ColumnRef ref : columns_of(type)) {
    for (const Table::Chunk& chunk : ref.table->chunks())
      storage_.stores[type]->populate(chunk.columns[ref.column], chunk.rows);
  }
}

void World::overwrite(TypeId type, Bytes values) {
  const std::uint32_t size = registry_.layout(type).size;
  if (registry_.type(type).role == Role::kEvent) feeds_.replace_backlog(type, size, values);
  for (const ColumnRef ref : columns_of(type)) {
    for (const Table::Chunk& chunk : ref.table->chunks()) {
      storage_.stores[type]->write(chunk.columns[ref.column], values.data(), chunk.rows);
      values = values.subspan(std::size_t{chunk.rows} * size);
    }
  }
}

World::FormerTypes World::retype(Registry registry) {
  sync_copies();
  types_version_ = ++tables_version_;
  FormerTypes former{std::exchange(registry_, std::move(registry)), {}};
  rules_ = TypeRules(registry_);
  storage_.stores.resize(registry_.size());
  for (TypeId id = 0; id < registry_.size(); ++id) {
    if (id < former.registry.size()) {
      const Type& before = former.registry.type(id);
      if (!layout_difference(registry_.type(id), before)) continue;
      former.stores[id] = std::move(storage_.stores[id]);
      if (before.role == registry_.type(id).role) {
        make_store(id);
        for (Table* table : tables_with(id)) table->renew_column(*table->column_of(id));
        if (before.role == Role::kEvent) {
          const std::uint32_t size = registry_.layout(id).size;
          feeds_.replace_backlog(id, size, std::vector<std::byte>(count(id) * size));
        }
        continue;
      }
    }
    make_store(id);
    make_resource(id);
    feeds_.begin(registry_, id);
  }
  return former;
}

void World::drop_everything() {
  feeds_.close_if([](const Cursor&) { return true; });
  sync_copies();
  for (const auto& [type, table] : std::exchange(resources_, {})) table->clear();
  drop_entities();
  types_version_ = ++tables_version_;
}

void World::empty_and_retype(Registry registry) {
  drop_everything();
  retype(std::move(registry));
  clear();
}

void World::empty_and_retype(FormerTypes former) {
  drop_everything();

  registry_ = std::move(former.registry);
  rules_ = TypeRules(registry_);
  storage_.stores.resize(registry_.size());
  for (auto& [id, store] : former.stores) {
    if (store != nullptr) store->free_all();
    storage_.stores[id] = std::move(store);
  }
  feeds_ = Feeds(registry_);
  clear();
}

}  // namespace holm::ecs
