// The rows that one query matches in this run.
#pragma once

#include <atomic>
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
  std::uint32_t id;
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

/// The rows that a run gets from a query one by one, and so may write. If that is all it does with
/// the query, the kernel need not copy the others.
class WriteLog {
 public:
  struct Row {
    std::uint32_t chunk;
    std::uint32_t row;
  };

  /// With no room, nothing is logged.
  void begin(std::span<Row> room) {
    room_ = room;
    size_ = 0;
    thread_ = nullptr;
    is_complete_.store(!room.empty(), std::memory_order_relaxed);
  }
  /// By the code that will log, on its thread. A plugin that was built without such code never
  /// does.
  void claim() { thread_ = &kThread; }

  void add(Location at) {
    if (!is_complete_.load(std::memory_order_relaxed) || at.chunk == nullptr) return;
    if (thread_ != &kThread || size_ == room_.size()) return give_up();
    room_[size_++] = {at.chunk->id, at.row};
  }
  /// Any row may be written.
  void give_up() { is_complete_.store(false, std::memory_order_relaxed); }

  [[nodiscard]] bool is_complete() const { return thread_ != nullptr && is_complete_; }
  [[nodiscard]] std::span<const Row> rows() const { return room_.first(size_); }

 private:
  static inline thread_local const char kThread = 0;

  std::span<Row> room_;
  std::size_t size_ = 0;
  const char* thread_ = nullptr;
  std::atomic<bool> is_complete_ = false;
};

struct Matches {
  std::span<const Slice> slices;
  std::size_t rows = 0;
  std::span<const layout::Slot> slots;
  std::span<const Chunk* const> chunks_by_id;
  mutable WriteLog log;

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
