// The rows that one query matches in this run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "holm/data/entity.hpp"
#include "holm/layout/entity.hpp"

namespace holm::detail {

struct Chunk {
  const Entity* entities;
  /// One for each term; null where the chunk lacks the component. A tag's points at `entities`,
  /// which gives every row an address, so that tags need no code of their own.
  std::byte* const* columns;
  /// One bit for each row, or null if all match.
  const std::uint64_t* mask;
};

/// Neighbouring rows that all match.
struct Slice {
  const Chunk* chunk;
  std::uint32_t begin;
  std::uint32_t end;
};

struct Location {
  const Chunk* chunk = nullptr;  ///< Null if the entity does not match.
  std::uint32_t row = 0;
};

struct Matches {
  std::span<const Slice> slices;
  std::size_t rows = 0;
  std::span<const layout::Slot> slots;
  std::span<const Chunk* const> chunks_by_id;

  [[nodiscard]] Location find(Entity entity) const {
    const layout::Slot* slot = layout::find_slot(slots, entity.id());
    if (slot == nullptr || slot->chunk >= chunks_by_id.size()) return {};
    const Chunk* chunk = chunks_by_id[slot->chunk];
    if (chunk == nullptr) return {};
    const bool masked =
        chunk->mask != nullptr && ((chunk->mask[slot->row / 64] >> (slot->row % 64)) & 1U) == 0;
    return {masked ? nullptr : chunk, slot->row};
  }
};

}  // namespace holm::detail
