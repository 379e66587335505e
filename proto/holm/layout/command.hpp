// Commands and events, as a run leaves them in SEGMENT_OUTBOX.
//
// They are records, back to back. Each part of a record is padded to a multiple of 8 bytes:
//
//   CommandHeader
//   u32 type ids    `types` of them, no two equal
//   entities        `rows` of them; only for kDespawn, kAdd and kRemove
//   values          for each type in turn, `rows` values; not for kDespawn and kRemove
//
// The kernel applies them after the wave: the runs in plan order, each run's records in order.
#pragma once

#include <cstdint>

namespace holm::layout {

enum class Op : std::uint32_t {
  kSpawn = 1,    ///< Any number of components. The rows take the run's next ids; see entity.hpp.
  kDespawn = 2,  ///< No types. Descendants go too.
  kAdd = 3,      ///< Components. One that exists is replaced only if the system writes its type.
  kRemove = 4,   ///< Components.
  kSend = 5,     ///< One event, which the system declared that it sends.
  /// `rows` copies of a scene, each of which takes as many of the run's next ids as the scene has
  /// entities. The components, if any, are added to each copy's first entity, or replace its own.
  kSpawnScene = 6,
};

struct CommandHeader {
  Op op;
  std::uint32_t rows;
  std::uint32_t types;
  std::uint32_t scene;  ///< Its id for kSpawnScene, and otherwise zero.
};
static_assert(sizeof(CommandHeader) == 16);

constexpr bool has_entities(Op op) { return op >= Op::kDespawn && op <= Op::kRemove; }
constexpr bool has_values(Op op) { return op != Op::kDespawn && op != Op::kRemove; }

constexpr std::uint64_t padded(std::uint64_t size) { return (size + 7U) & ~std::uint64_t{7}; }

/// The size of SEGMENT_OUTBOX, and so the most that one run can pass. Pages that are never touched
/// cost no memory. What a run leaves there is gone by the next.
inline constexpr std::uint64_t kOutboxSize = std::uint64_t{1} << 30U;

/// A run that spawns more entities than this, or sends more events, fails.
inline constexpr std::uint64_t kMaxRowsPerRun = std::uint64_t{1} << 24U;

}  // namespace holm::layout
