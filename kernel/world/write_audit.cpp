#include "kernel/world/write_audit.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace holm::ecs {
namespace {

// Within `size` bytes from `start` on, as if the columns were one array.
bool differ_from_committed(std::span<const ColumnRef> columns, std::uint64_t start,
                           std::uint64_t size) {
  for (const ColumnRef ref : columns) {
    const ColumnStore& store = *ref.table->store(ref.column);
    for (const Table::Chunk& chunk : ref.table->chunks()) {
      const std::uint64_t bytes = std::uint64_t{chunk.rows} * store.value_size();
      const std::uint64_t skipped = std::min(start, bytes);
      const std::uint64_t offset = chunk.columns[ref.column] + skipped;
      const std::uint64_t compared = std::min(size, bytes - skipped);
      if (std::memcmp(store.live(offset), store.committed(offset), compared) != 0) return true;
      start -= skipped;
      size -= compared;
      if (size == 0) return false;
    }
  }
  return false;
}

}  // namespace

const std::vector<ColumnRef>& WriteAudit::columns_of(TypeId type) {
  if (type >= columns_.size()) columns_.resize(type + 1);
  auto& [version, columns] = columns_[type];
  if (std::exchange(version, world_.tables_version(type)) != world_.tables_version(type))
    columns = world_.columns_of(type);
  return columns;
}

std::vector<TypeId> WriteAudit::undo_stray_writes(std::span<const TypeId> types,
                                                  std::vector<ColumnRef> given) {
  const auto address = [](ColumnRef ref) { return std::pair(ref.table, ref.column); };
  std::ranges::sort(given, {}, address);
  world_.sync_copies(types);

  std::vector<Unwritten> unwritten;
  for (const TypeId type : types) {
    if (!world_.can_roll_back(type)) continue;
    Unwritten rest{type};
    for (const ColumnRef ref : columns_of(type)) {
      if (std::ranges::binary_search(given, address(ref), {}, address)) continue;
      rest.columns.push_back(ref);
      rest.bytes += std::uint64_t{ref.table->rows()} * ref.table->store(ref.column)->value_size();
    }
    if (rest.bytes > 0) unwritten.push_back(std::move(rest));
  }
  std::ranges::stable_sort(unwritten, {}, &Unwritten::bytes);

  std::vector<TypeId> strayed;
  std::uint64_t total = 0;
  for (const auto& [type, columns, bytes] : unwritten) {
    total += bytes;
    const bool is_whole = total <= kMostBytes || compares_all_ || suspects_.contains(type);
    const std::uint64_t start =
        is_whole ? 0 : next_sample_[type]++ % (((bytes - 1) / kSampleBytes) + 1) * kSampleBytes;
    if (!differ_from_committed(columns, start, is_whole ? bytes : kSampleBytes)) continue;
    for (const ColumnRef ref : columns) World::roll_back(ref);
    suspects_.insert(type);
    strayed.push_back(type);
  }
  std::ranges::sort(strayed);
  return strayed;
}

}  // namespace holm::ecs
