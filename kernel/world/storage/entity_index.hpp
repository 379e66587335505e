// Which entities live and where, and which ids come next. Plugins read both directly.
//
// A slot is living, free, claimed by a spawn that is about to be applied, or retired.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "holm/layout/entity.hpp"
#include "kernel/os/segment.hpp"

namespace holm::ecs {

using layout::EntityId;
using layout::Slot;

class EntityIndex {
 public:
  /// A run that would need more fails.
  static constexpr std::uint32_t kMaxSlots = 1U << 27U;

  [[nodiscard]] const Slot* find(EntityId entity) const {
    return layout::find_slot(slots(), entity);
  }

  /// Of a living entity.
  [[nodiscard]] Slot& slot_of(EntityId entity) {
    return slots_.as<Slot>()[layout::index_of(entity)];
  }

  /// Whether there are ids enough for one lane of a wave to spawn `count` entities.
  [[nodiscard]] bool can_claim(std::uint32_t lane, std::uint32_t lanes, std::uint64_t count) const;

  /// Takes the ids that a wave's lanes have used, given how many entities each spawned.
  std::vector<std::vector<EntityId>> claim(std::span<const std::uint64_t> counts);

  /// Records where a claimed or living entity is.
  void place(EntityId entity, std::uint32_t chunk, std::uint32_t row) {
    Slot& slot = slots_.as<Slot>()[layout::index_of(entity)];
    living_ += slot.generation == 0 ? 1 : 0;
    slot = {layout::generation_of(entity), chunk, row};
  }

  /// Ends a living entity. Its slot is retired if it has no generation left.
  void release(EntityId entity);

  /// Back to no slots at all.
  void clear();

  /// Sets up an unused index as a snapshot describes it; the living entities are placed afterwards.
  void restore(std::uint32_t slots, std::span<const EntityId> free);

  [[nodiscard]] std::uint64_t living() const { return living_; }
  [[nodiscard]] std::span<const Slot> slots() const { return {slots_.as<Slot>(), slot_count_}; }
  [[nodiscard]] std::span<const EntityId> free() const {
    return {free_.as<EntityId>(), free_count_};
  }
  [[nodiscard]] const os::Segment& slot_segment() const { return slots_; }
  [[nodiscard]] const os::Segment& free_segment() const { return free_; }

 private:
  void push_free(EntityId entity);

  os::Segment slots_{"slots", os::Segment::Sharing::kSealed};
  os::Segment free_{"free", os::Segment::Sharing::kSealed};
  std::uint32_t slot_count_ = 0;
  std::uint32_t free_count_ = 0;
  std::uint64_t living_ = 0;
};

}  // namespace holm::ecs
