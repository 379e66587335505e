// Long batches of a command whose entities share a table, done column by column. Every row ends
// where it would if they were done one at a time.
#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "kernel/world/world.hpp"

namespace holm::ecs {

std::size_t World::batch_of(std::span<const EntityId> entities, const Table& table) {
  // The first row of each. A mark in the slot shows an entity that comes a second time.
  constexpr std::uint32_t kSeen = 1U << 31U;
  rows_.clear();
  for (const EntityId entity : entities) {
    const Slot* slot = storage_.index.find(entity);
    if (slot == nullptr || (slot->row & kSeen) != 0) break;
    const TableStorage::ChunkPlace& place = storage_.chunks[slot->chunk];
    if (place.table != &table) break;
    rows_.push_back(place.first_row + slot->row);
    storage_.index.slot_of(entity).row |= kSeen;
  }
  for (const EntityId entity : entities.first(rows_.size()))
    storage_.index.slot_of(entity).row &= ~kSeen;
  return rows_.size();
}

void World::move_batch(std::span<const EntityId> entities, Table& from, Table& to,
                       std::span<const Values> added, std::size_t nth) {
  const std::vector<EntityId> tail = from.vacate(entities);
  absl::InlinedVector<const std::byte*, 16> values(to.types().size());
  for (std::size_t first = 0, end = 0; first < entities.size(); first = end) {
    for (++end; end < entities.size() && rows_[end] == rows_[end - 1] + 1 &&
                rows_[end] % Table::kChunkRows != 0;)
      ++end;
    for (std::size_t column = 0; column < values.size(); ++column) {
      const TypeId type = to.types()[column];
      if (const auto source = from.column_of(type)) {
        values[column] = from.value(*source, rows_[first]);
      } else {
        values[column] = std::ranges::find(added, type, &Values::type)->data +
                         ((nth + first) * registry_.layout(type).size);
      }
    }
    to.append(entities.subspan(first, end - first), values);
  }
  from.close_up(entities.size(), tail);
}

void World::destroy_batch(std::span<const EntityId> entities, Table& table) {
  for (const TypeId type : table.types()) feeds_.on_removed(type, entities);
  const std::vector<EntityId> tail = table.vacate(entities);
  for (const EntityId entity : entities) storage_.index.release(entity);
  table.close_up(entities.size(), tail);
  has_empty_tables_ |= table.rows() == 0;
}

}  // namespace holm::ecs
