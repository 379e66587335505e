#include <set>

#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

bool handles_are_live(const World& world, const ValueLayout& layout, Bytes values) {
  for (std::size_t at = 0; layout.has_handles && at < values.size(); at += layout.size) {
    for (const ValueLayout::Run& run : layout.runs) {
      if (run.sort != ValueLayout::Sort::kHandle) continue;
      const auto handle = load<Handle>(&values[at + run.offset]);
      const Bytes inner = world.heap().read(handle);
      if (inner.size() != handle.size || !handles_are_live(world, *run.element, inner))
        return false;
    }
  }
  return true;
}

std::string audit_chunk(const World& world, const Table& table, const Table::Chunk& chunk) {
  if (chunk.rows == 0 || chunk.rows > chunk.capacity) return "a chunk is empty or overfull";
  if (&chunk != &table.chunks().back() && chunk.rows != Table::kChunkRows)
    return "a chunk has room";
  for (std::uint32_t row = 0; row < chunk.rows; ++row) {
    const Slot* slot = world.index().find(table.entities(chunk)[row]);
    if (slot == nullptr || slot->chunk != chunk.id || slot->row != row) return "a slot is wrong";
  }
  for (std::size_t column = 0; column < table.types().size(); ++column) {
    const Bytes values = table.values(column, chunk);
    if (values.empty()) continue;
    if (chunk.columns[column] % 64 != 0) return "a column is not aligned";
    const std::byte* copy = table.store(column)->committed(chunk.columns[column]);
    if (std::memcmp(values.data(), copy, values.size()) != 0) return "a private copy is stale";
    if (!handles_are_live(world, world.registry().layout(table.types()[column]), values)) {
      return "a handle dangles";
    }
  }
  return "";
}

}  // namespace

std::string audit(const World& world) {
  std::uint64_t rows = 0;
  std::uint64_t children = 0;
  for (const auto& table : world.tables()) {
    if (table->rows() == 0) return "a table is empty";
    rows += table->rows();
    for (const Table::Chunk& chunk : table->chunks()) {
      if (std::string fault = audit_chunk(world, *table, chunk); !fault.empty()) return fault;
      if (!table->column_of(kParent)) continue;
      for (const EntityId child : table->entities(chunk)) {
        const auto parent = get<EntityId>(world, child, kParent);
        if (!world.locate(parent) || world.hierarchy().parent_of(child) != parent) {
          return "a link dangles";
        }
        ++children;
      }
    }
  }
  if (rows != world.index().living()) return "the count of entities is wrong";
  if (children != world.hierarchy().size()) return "the hierarchy has a link too many";
  std::set<std::uint32_t> free;
  for (const EntityId entity : world.index().free()) {
    const std::uint32_t index = layout::index_of(entity);
    if (!free.insert(index).second || world.index().slots()[index].generation != 0) {
      return "a free slot is in use";
    }
  }
  return "";
}

}  // namespace holm::ecs
