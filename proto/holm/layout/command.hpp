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

#include "holm/layout/constants.hpp"

namespace holm::layout {

struct CommandHeader {
  Op op;
  std::uint32_t rows;
  std::uint32_t types;
  std::uint32_t scene;  ///< Its id for kSpawnScene, and otherwise zero.
};
static_assert(sizeof(CommandHeader) == 16);

constexpr bool has_entities(Op op) { return op >= Op::kDespawn && op <= Op::kRemove; }
constexpr bool has_values(Op op) { return op != Op::kDespawn && op != Op::kRemove; }

constexpr std::uint64_t padded(std::uint64_t size) {
  return (size + kRecordAlignment - 1) & ~(kRecordAlignment - 1);
}

}  // namespace holm::layout
