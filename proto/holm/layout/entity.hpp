// Entity ids, the index from an entity to its row, and the ids that a run's spawns receive.
#pragma once

#include <cstdint>
#include <span>

#include "holm/layout/constants.hpp"

namespace holm::layout {

/// The low 32 bits are the index of a slot, the high 32 its generation, which starts at 1.
using EntityId = std::uint64_t;

inline constexpr EntityId kNullEntity = 0;

constexpr EntityId make_entity(std::uint32_t index, std::uint32_t generation) {
  return (EntityId{generation} << 32U) | index;
}
constexpr std::uint32_t index_of(EntityId entity) { return static_cast<std::uint32_t>(entity); }
constexpr std::uint32_t generation_of(EntityId entity) {
  return static_cast<std::uint32_t>(entity >> 32U);
}

/// SEGMENT_SLOTS is an array of these, by entity index.
struct Slot {
  std::uint32_t generation;  ///< Of the entity that lives here; 0 if none does.
  std::uint32_t chunk;       ///< Chunk.id.
  std::uint32_t row;         ///< Within the chunk.
};
static_assert(sizeof(Slot) == 12);

/// The slot of a living entity, or null.
constexpr const Slot* find_slot(std::span<const Slot> slots, EntityId entity) {
  const std::uint32_t index = index_of(entity);
  const std::uint32_t generation = generation_of(entity);
  const bool alive =
      generation != 0 && index < slots.size() && slots[index].generation == generation;
  return alive ? &slots[index] : nullptr;
}

// The ids available to a wave form one sequence: the free list from its end to its start, then
// slots that were never used. Each system of the wave that may spawn has a lane, and the lanes take
// turns at blocks of that sequence. So a run knows its ids at once, whatever runs beside it.

/// Where in the sequence a run's `nth` spawn is, counting from 0 over all its spawn commands.
constexpr std::uint64_t spawn_position(std::uint32_t lane, std::uint32_t lanes, std::uint64_t nth) {
  return ((((nth / kSpawnBlock) * lanes) + lane) * kSpawnBlock) + (nth % kSpawnBlock);
}

/// The id at `position`, given SEGMENT_FREE and the number of slots.
constexpr EntityId entity_on_offer(std::span<const EntityId> free, std::uint32_t slots,
                                   std::uint64_t position) {
  if (position < free.size()) return free[free.size() - 1 - position];
  return make_entity(static_cast<std::uint32_t>(slots + (position - free.size())), 1);
}

}  // namespace holm::layout
