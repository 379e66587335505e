// The world's set-up, its reading, and the commit and rollback of writes in place.
// world_structure.cpp has the changes to its structure, and world_types.cpp those to its types.
#include "kernel/world/world.hpp"

#include <algorithm>

namespace holm::ecs {

World::World(Registry registry, bool rollback)
    : registry_(std::move(registry)), rollback_(rollback), feeds_(registry_) {
  storage_.stores.resize(registry_.size());
  for (TypeId id = 0; id < registry_.size(); ++id) make_store(id);
  clear();
}

void World::drop_entities() {
  for (const auto& table : tables_) table->clear();
  has_empty_tables_ = true;
  storage_.index.clear();
  hierarchy_ = {};
  forget_unsettled();
  feeds_.advance_all();
  clean_up();
}

void World::clear() {
  drop_entities();
  for (TypeId id = 0; id < registry_.size(); ++id) make_resource(id);
}

void World::keep_copy(TypeId type) {
  if (storage_.stores[type] != nullptr) storage_.stores[type]->keep_copy();
}

std::vector<ColumnRef> World::columns_of(TypeId type) const {
  std::vector<ColumnRef> columns;
  if (storage_.stores[type] == nullptr) return columns;
  for (const Table* table : tables_with(type)) columns.push_back({table, *table->column_of(type)});
  return columns;
}

void World::commit(ColumnRef column) {
  if (column.table->store(column.column) == nullptr) return;
  if (feeds_.tracks_changes(column.type())) {
    mark_changes(column);
  } else if (column.table->store(column.column)->has_copy()) {
    stale_.add(column);
  }
}

void World::mark_changes(ColumnRef ref) {
  constexpr std::uint32_t kBlockRows = 256;
  ColumnStore& store = *ref.table->store(ref.column);
  const ValueLayout& layout = registry_.layout(ref.type());
  for (const Table::Chunk& chunk : ref.table->chunks()) {
    const std::span<const EntityId> entities = ref.table->entities(chunk);
    for (std::uint32_t first = 0; first < chunk.rows; first += kBlockRows) {
      const std::uint32_t rows = std::min(kBlockRows, chunk.rows - first);
      const std::uint64_t offset = chunk.columns[ref.column] + (std::uint64_t{first} * layout.size);
      const std::byte* now = store.live(offset);
      const std::byte* before = store.committed(offset);
      if (std::memcmp(now, before, std::size_t{rows} * layout.size) == 0) continue;
      for (std::size_t row = 0; row < rows; ++row) {
        if (!layout.equal(now + (row * layout.size), before + (row * layout.size))) {
          feeds_.on_changed(ref.type(), entities[first + row]);
        }
      }
      store.commit(offset, rows);
    }
  }
}

void World::commit(const RowsRef& written) {
  const auto& [ref, chunk, rows] = written;
  ColumnStore* const store = ref.table->store(ref.column);
  if (store == nullptr) return;
  const std::uint64_t offset = chunk->columns[ref.column];
  if (feeds_.tracks_changes(ref.type())) {
    const ValueLayout& layout = registry_.layout(ref.type());
    for (const std::uint64_t row : rows) {
      const std::uint64_t at = offset + (row * layout.size);
      if (!layout.equal(store->live(at), store->committed(at)))
        feeds_.on_changed(ref.type(), ref.table->entities(*chunk)[row]);
    }
  }
  store->commit(offset, rows);
}

void World::sync_copies(Beside beside) { stale_.copy_all(beside == Beside::kNothing); }

void World::sync_copies(std::span<const TypeId> types) { stale_.copy(types, true); }

void World::roll_back(TypeId type) {
  sync_copies({&type, 1});
  for (const ColumnRef ref : columns_of(type)) roll_back(ref);
}

void World::roll_back(ColumnRef column) {
  for (const Table::Chunk& chunk : column.table->chunks())
    column.table->store(column.column)->restore(chunk.columns[column.column], chunk.rows);
}

Cursor& World::watch(const std::string& reader, TypeId type, Topic topic) {
  if (topic == Topic::kChanged) {
    sync_copies({&type, 1});
    keep_copy(type);
  }
  return feeds_.open(reader, type, topic);
}

void World::collect_garbage() {
  sync_copies();
  for (TypeId type = 0; type < registry_.size(); ++type) {
    const ValueLayout& layout = registry_.layout(type);
    if (!layout.has_handles) continue;
    for (const ColumnRef ref : columns_of(type)) {
      for (const Table::Chunk& chunk : ref.table->chunks()) {
        const std::byte* values = storage_.stores[type]->committed(chunk.columns[ref.column]);
        heap_.mark(layout, {values, std::size_t{chunk.rows} * layout.size});
      }
    }
  }
  for (TypeId type = 0; type < registry_.size(); ++type) mark_backlog(type);
  heap_.sweep();
}

// From the newest event, and after all else, so that only what the backlog alone keeps counts
// towards its limit.
void World::mark_backlog(TypeId type) {
  const ValueLayout& layout = registry_.layout(type);
  if (!layout.has_handles || registry_.type(type).role != Role::kEvent) return;
  const Queued backlog = feeds_.backlog(type);
  std::uint64_t kept = 0;
  for (std::uint64_t size = 0; kept < backlog.count && size < Feeds::kMaxBacklogBytes; ++kept) {
    const Bytes event =
        backlog.values.subspan((backlog.count - 1 - kept) * layout.size, layout.size);
    size += layout.size + heap_.mark(layout, event);
  }
  feeds_.keep_newest(type, kept);
}

std::optional<World::Location> World::locate(EntityId entity) const {
  const Slot* slot = storage_.index.find(entity);
  if (slot == nullptr) return std::nullopt;
  const TableStorage::ChunkPlace& place = storage_.chunks[slot->chunk];
  return Location{place.table, place.first_row + slot->row};
}

const std::byte* World::find(EntityId entity, TypeId type) const {
  const std::optional<Location> at = locate(entity);
  const auto column = at ? at->table->column_of(type) : std::nullopt;
  return column ? at->table->value(*column, at->row) : nullptr;
}

std::uint64_t World::column_bytes() const {
  std::uint64_t bytes = storage_.entities.extent();
  for (const auto& store : storage_.stores) bytes += store ? store->extent() : 0;
  return bytes;
}

}  // namespace holm::ecs
