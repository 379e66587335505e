#include "kernel/world/hash.hpp"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "absl/strings/str_cat.h"

namespace holm::ecs {

struct Hasher::State : XXH3_state_t {};

Hasher::Hasher(const Heap& heap)
    : heap_(&heap), state_(std::make_unique<State>()), buffer_(std::size_t{16} << 10U) {
  XXH3_128bits_reset(state_.get());
}

Hasher::~Hasher() = default;

void Hasher::add_bytes(const void* data, std::size_t size) {
  if (used_ + size > buffer_.size()) flush();
  if (size > buffer_.size()) {
    XXH3_128bits_update(state_.get(), data, size);
  } else {
    std::memcpy(buffer_.data() + used_, data, size);
    used_ += size;
  }
}

template <typename Float>
void Hasher::add_floats(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Float)) {
    const auto number = load<Float>(bytes.data() + at);
    add(std::isnan(number) ? std::numeric_limits<Float>::quiet_NaN() : number);
  }
}

void Hasher::add_value(const ValueLayout& layout, const std::byte* value) {
  using Sort = ValueLayout::Sort;
  for (const ValueLayout::Run& run : layout.runs) {
    const Bytes bytes(value + run.offset, run.size);
    switch (run.sort) {
      case Sort::kIntegers:
      case Sort::kEntities:
        add_bytes(bytes.data(), bytes.size());
        break;
      case Sort::kBools:
        for (const std::byte flag : bytes) add(flag != std::byte{0});
        break;
      case Sort::kFloats:
        add_floats<float>(bytes);
        break;
      case Sort::kDoubles:
        add_floats<double>(bytes);
        break;
      case Sort::kHandle:
        add_values(*run.element, heap_->read(load<Handle>(bytes.data())));
        break;
    }
  }
}

void Hasher::add_values(const ValueLayout& layout, Bytes values) {
  const std::uint64_t count = values.empty() ? 0 : values.size() / layout.size;
  add(count);
  const bool is_plain = layout.runs.size() == 1 && !layout.has_padding &&
                        layout.runs[0].sort == ValueLayout::Sort::kIntegers;
  if (is_plain && count > 0) return add_bytes(values.data(), count * layout.size);
  for (std::uint64_t i = 0; i < count; ++i) add_value(layout, &values[i * layout.size]);
}

std::string Hasher::finish() {
  flush();
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return absl::StrCat(absl::Hex(hash.high64, absl::kZeroPad16),
                      absl::Hex(hash.low64, absl::kZeroPad16));
}

void Hasher::flush() { XXH3_128bits_update(state_.get(), buffer_.data(), std::exchange(used_, 0)); }

namespace {

struct HashedColumn {
  std::uint64_t name;
  const ValueLayout* layout;
  std::size_t column;
};

std::vector<HashedColumn> hashed_columns(const Registry& registry, const Table& table) {
  std::vector<TypeId> types = table.types();
  std::erase_if(types, [&](TypeId type) { return registry.type(type).transient; });
  std::ranges::sort(types, {}, [&](TypeId type) -> auto& { return registry.type(type).name; });
  std::vector<HashedColumn> columns;
  for (const TypeId type : types) {
    const std::string& name = registry.type(type).name;
    columns.push_back(
        {XXH3_64bits(name.data(), name.size()), &registry.layout(type), *table.column_of(type)});
  }
  return columns;
}

void add_row(Hasher& hasher, const Table& table, std::uint32_t row,
             const std::vector<HashedColumn>& columns) {
  for (const HashedColumn& column : columns) {
    hasher.add(column.name);
    hasher.add_value(*column.layout, table.value(column.column, row));
  }
}

void add_default(Hasher& hasher, const World& world, TypeId id) {
  const Type& type = world.registry().type(id);
  const ValueLayout& layout = world.registry().layout(id);
  Heap heap;
  std::string value = type.default_value;
  // The registry has tried this default.
  Adoption(heap, bytes_of(type.default_heap)).adopt(layout, writable_bytes_of(value)).IgnoreError();
  hasher.use(heap);
  hasher.add(XXH3_64bits(type.name.data(), type.name.size()));
  hasher.add_value(layout, bytes_of(value).data());
  hasher.use(world.heap());
}

}  // namespace

std::string world_hash(const World& world) {
  const Registry& registry = world.registry();
  std::unordered_map<const Table*, std::vector<HashedColumn>> columns;
  for (const auto& table : world.tables()) columns[table.get()] = hashed_columns(registry, *table);

  Hasher hasher(world.heap());
  hasher.add(world.index().living());
  const std::span<const Slot> slots = world.index().slots();
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    const EntityId entity = layout::make_entity(index, slots[index].generation);
    if (const auto at = world.locate(entity)) {
      const std::vector<HashedColumn>& hashed = columns[at->table];
      hasher.add(entity);
      hasher.add(static_cast<std::uint32_t>(hashed.size()));
      add_row(hasher, *at->table, at->row, hashed);
    }
  }
  for (const auto& [name, type] : registry.by_name()) {
    if (registry.type(type).role != Role::kResource) continue;
    const Table& table = world.resource(type);
    if (is_setting(registry.type(type)) && !registry.type(type).transient) {
      add_default(hasher, world, type);
    } else {
      add_row(hasher, table, 0, hashed_columns(registry, table));
    }
  }
  return hasher.finish();
}

}  // namespace holm::ecs
