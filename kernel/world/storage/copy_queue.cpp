#include "kernel/world/storage/copy_queue.hpp"

#include <atomic>
#include <thread>

namespace holm::ecs {
namespace {

void refresh_chunks(ColumnRef ref, std::span<const Table::Chunk> chunks) {
  for (const Table::Chunk& chunk : chunks)
    ref.table->store(ref.column)->commit(chunk.columns[ref.column], chunk.rows);
}

// One core cannot use all the speed of the memory.
void refresh_copy(ColumnRef ref, bool may_use_two_cores) {
  constexpr std::uint64_t kWorthAThread = 4U << 20U;
  static const bool kHasTwoCores = std::thread::hardware_concurrency() > 1;
  const std::span<const Table::Chunk> chunks = ref.table->chunks();
  const std::uint64_t bytes =
      std::uint64_t{ref.table->rows()} * ref.table->store(ref.column)->value_size();
  if (!may_use_two_cores || !kHasTwoCores || bytes < kWorthAThread)
    return refresh_chunks(ref, chunks);

  std::atomic<std::size_t> next = 0;
  const auto take_chunks = [&] {
    for (std::size_t nth = next++; nth < chunks.size(); nth = next++)
      refresh_chunks(ref, chunks.subspan(nth, 1));
  };
  const std::jthread helper(take_chunks);
  take_chunks();
}

}  // namespace

void CopyQueue::add(ColumnRef column) {
  if (column.table->is_queued_[column.column]) return;
  column.table->is_queued_[column.column] = true;
  const TypeId type = column.type();
  if (type >= by_type_.size()) by_type_.resize(type + 1);
  if (by_type_[type].empty()) types_.push_back(type);
  by_type_[type].push_back(column);
}

void CopyQueue::forget_empty_tables() {
  for (const TypeId type : types_)
    std::erase_if(by_type_[type], [](ColumnRef column) { return column.table->rows() == 0; });
}

void CopyQueue::copy_all(bool may_use_two_cores) {
  copy(types_, may_use_two_cores);
  types_.clear();
}

void CopyQueue::copy(std::span<const TypeId> types, bool may_use_two_cores) {
  for (const TypeId type : types) {
    if (type >= by_type_.size()) continue;
    for (const ColumnRef column : by_type_[type]) {
      refresh_copy(column, may_use_two_cores);
      column.table->is_queued_[column.column] = false;
    }
    by_type_[type].clear();
  }
}

}  // namespace holm::ecs
