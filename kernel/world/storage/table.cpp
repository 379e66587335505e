#include "kernel/world/storage/table.hpp"

#include <algorithm>
#include <bit>

namespace holm::ecs {

Table::Table(TableStorage& storage, std::vector<TypeId> types, std::vector<std::string> unsaved)
    : storage_(storage),
      types_(std::move(types)),
      unsaved_(std::move(unsaved)),
      is_queued_(types_.size()) {
  for (const TypeId type : types_) stores_.push_back(storage.stores[type].get());
}

std::optional<std::size_t> Table::column_of(TypeId type) const {
  const auto found = std::ranges::lower_bound(types_, type);
  if (found == types_.end() || *found != type) return std::nullopt;
  return found - types_.begin();
}

std::span<std::byte> Table::values(std::size_t column, const Chunk& chunk) const {
  const ColumnStore* store = stores_[column];
  if (store == nullptr) return {};
  return {store->live(chunk.columns[column]), std::size_t{chunk.rows} * store->value_size()};
}

void Table::append(std::span<const EntityId> entities, std::span<const std::byte* const> values) {
  version_ = ++storage_.version;
  for (std::size_t done = 0; done < entities.size();) {
    Chunk& chunk = chunk_with_room(entities.size() - done);
    const auto count = static_cast<std::uint32_t>(
        std::min<std::size_t>(entities.size() - done, chunk.capacity - chunk.rows));
    for (std::size_t column = 0; column < stores_.size(); ++column) {
      if (ColumnStore* store = stores_[column]) {
        store->write(offset(column, rows_), values[column] + (done * store->value_size()), count);
      }
    }
    auto* const ids = storage_.entities.segment().as<EntityId>(chunk.entities);
    for (const EntityId entity : entities.subspan(done, count)) {
      if (entity != layout::kNullEntity) storage_.index.place(entity, chunk.id, chunk.rows);
      ids[chunk.rows++] = entity;
    }
    rows_ += count;
    done += count;
  }
}

void Table::remove(std::uint32_t row) {
  version_ = ++storage_.version;
  const std::uint32_t last = --rows_;
  Chunk& tail = chunks_.back();
  if (row != last) {
    for (std::size_t column = 0; column < stores_.size(); ++column) {
      write(column, row, value(column, last));
    }
    entity_at(row) = entity_at(last);
    storage_.index.place(entity_at(row), chunks_[row / kChunkRows].id, row % kChunkRows);
  }
  if (--tail.rows == 0) drop_last_chunk();
}

std::vector<EntityId> Table::vacate(std::span<const EntityId> leaving) {
  std::vector<EntityId> tail;
  if (leaving.size() == rows_) return tail;
  std::uint32_t end = rows_;
  tail.reserve(leaving.size());
  for (std::uint32_t row = end - leaving.size(); row < end; ++row) tail.push_back(entity_at(row));
  for (const EntityId entity : leaving) {
    const Slot hole = storage_.index.slot_of(entity);
    const EntityId moved = entity_at(--end);
    entity_at(storage_.chunks[hole.chunk].first_row + hole.row) = moved;
    storage_.index.place(moved, hole.chunk, hole.row);
  }
  return tail;
}

void Table::close_up(std::size_t leaving, std::span<const EntityId> tail) {
  version_ = ++storage_.version;
  rows_ -= leaving;
  for (std::uint32_t nth = 0; nth < tail.size(); ++nth) {
    const Slot* slot = storage_.index.find(tail[nth]);
    if (slot == nullptr || storage_.chunks[slot->chunk].table != this) continue;
    const std::uint32_t row = storage_.chunks[slot->chunk].first_row + slot->row;
    for (std::size_t column = 0; column < stores_.size(); ++column)
      write(column, row, value(column, rows_ + nth));
  }
  while (chunks_.size() * kChunkRows >= std::size_t{rows_} + kChunkRows) drop_last_chunk();
  if (rows_ % kChunkRows != 0) chunks_.back().rows = rows_ % kChunkRows;
}

void Table::clear() {
  version_ = ++storage_.version;
  while (!chunks_.empty()) drop_last_chunk();
  rows_ = 0;
}

void Table::drop_last_chunk() {
  Chunk& tail = chunks_.back();
  tail.rows = 0;
  set_capacity(tail, 0);
  storage_.free_chunk_ids.push_back(tail.id);
  chunks_.pop_back();
}

void Table::write(std::size_t column, std::uint32_t row, const std::byte* value) {
  if (ColumnStore* store = stores_[column]) store->write(offset(column, row), value, 1);
}

void Table::renew_column(std::size_t column) {
  version_ = ++storage_.version;
  ColumnStore* const store = stores_[column] = storage_.stores[types_[column]].get();
  for (Chunk& chunk : chunks_)
    chunk.columns[column] = store == nullptr ? 0 : store->allocate(chunk.capacity);
}

Table::Chunk& Table::chunk_with_room(std::size_t wanted) {
  if (rows_ % kChunkRows == 0) {
    if (storage_.free_chunk_ids.empty()) {
      storage_.free_chunk_ids.push_back(static_cast<std::uint32_t>(storage_.chunks.size()));
      storage_.chunks.emplace_back();
    }
    const std::uint32_t id = storage_.free_chunk_ids.back();
    storage_.free_chunk_ids.pop_back();
    storage_.chunks[id] = {this, rows_};
    chunks_.push_back({.id = id, .columns = std::vector<std::uint64_t>(types_.size())});
  }
  Chunk& chunk = chunks_.back();
  const auto needed = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(chunk.rows + wanted, kFirstCapacity, kChunkRows));
  if (needed > chunk.capacity) set_capacity(chunk, std::bit_ceil(needed));
  return chunk;
}

void Table::set_capacity(Chunk& chunk, std::uint32_t capacity) {
  const auto move = [&](ColumnStore& store, std::uint64_t& offset) {
    const std::uint64_t old = offset;
    if (capacity > 0) offset = store.allocate(capacity);
    if (chunk.rows > 0) store.write(offset, store.live(old), chunk.rows);
    if (chunk.capacity > 0) store.free(old, chunk.capacity);
  };
  move(storage_.entities, chunk.entities);
  for (std::size_t column = 0; column < stores_.size(); ++column) {
    if (stores_[column] != nullptr) move(*stores_[column], chunk.columns[column]);
  }
  chunk.capacity = capacity;
}

}  // namespace holm::ecs
