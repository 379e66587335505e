// Code generated from proto/holm/layout/constants.toml. DO NOT EDIT.
#pragma once

#include <cstdint>

namespace holm::layout {

/// A handle counts its offset in units of this many bytes.
inline constexpr std::uint64_t kHandleUnit = 8;

/// Set in a handle that points into the outbox, or into the heap of a message.
inline constexpr std::uint32_t kLocalBit = 0x80000000;

/// 64 MiB. A run that makes a larger string or list fails.
inline constexpr std::uint32_t kMaxHandleSize = 0x4000000;

/// The offset of a column, a view, arguments or answers is a multiple of this.
inline constexpr std::uint64_t kArrayAlignment = 64;

/// Each part of a command's record is padded to a multiple of this.
inline constexpr std::uint64_t kRecordAlignment = 8;

/// 1 GiB: the size of the outbox, and so the most that one run can pass. Pages that are never
/// touched cost no memory. What a run leaves there is gone by the next.
inline constexpr std::uint64_t kOutboxSize = 0x40000000;

/// Where a plugin stores the id of each run of a batch: a u64 just past the outbox, in its segment.
inline constexpr std::uint64_t kProgressOffset = 0x40000000;

/// 256 MiB: where the SDKs begin commands and events in the outbox, after strings, lists and
/// arrays. The kernel accepts any division.
inline constexpr std::uint64_t kCommandsOffset = 0x10000000;

/// A run that spawns more entities than this, or sends more events, fails.
inline constexpr std::uint64_t kMaxRowsPerRun = 0x1000000;

/// The lanes of a wave take turns at blocks of this many entity ids.
inline constexpr std::uint64_t kSpawnBlock = 64;

/// What SplitMix64 adds to its state for each number.
inline constexpr std::uint64_t kRandomStep = 0x9e3779b97f4a7c15;

/// The first multiplier of SplitMix64's output function.
inline constexpr std::uint64_t kScrambleFirst = 0xbf58476d1ce4e5b9;

/// The second multiplier of SplitMix64's output function.
inline constexpr std::uint64_t kScrambleSecond = 0x94d049bb133111eb;

enum class Op : std::uint32_t {
  /// Any number of components. The rows take the run's next ids.
  kSpawn = 1,

  /// No types. Descendants go too.
  kDespawn = 2,

  /// Components. One that exists is replaced only if the system writes its type.
  kAdd = 3,

  /// Components.
  kRemove = 4,

  /// One event, which the system declared that it sends.
  kSend = 5,

  /// Copies of a scene, one for each row. Each takes as many of the run's next ids as the scene
  /// has entities. Any components are added to each copy's first entity, or replace its own.
  kSpawnScene = 6,
};

}  // namespace holm::layout
