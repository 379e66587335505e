#include "kernel/world/storage/entity_index.hpp"

#include <algorithm>
#include <limits>

namespace holm::ecs {

bool EntityIndex::can_claim(std::uint32_t lane, std::uint32_t lanes, std::uint64_t count) const {
  return count == 0 ||
         layout::spawn_position(lane, lanes, count - 1) < free_count_ + (kMaxSlots - slot_count_);
}

std::vector<std::vector<EntityId>> EntityIndex::claim(std::span<const std::uint64_t> counts) {
  const auto lanes = static_cast<std::uint32_t>(counts.size());
  std::vector<std::vector<EntityId>> claimed(lanes);
  std::uint64_t end = 0;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (counts[lane] == 0) continue;
    claimed[lane].reserve(counts[lane]);
    end = std::max(end, layout::spawn_position(lane, lanes, counts[lane] - 1) + 1);
  }

  std::vector<EntityId> passed_over;
  for (std::uint64_t position = 0, lane = 0; position < end; lane = (lane + 1) % lanes) {
    for (const std::uint64_t stop = std::min(end, position + layout::kSpawnBlock); position < stop;
         ++position) {
      auto& writer = claimed[lane].size() < counts[lane] ? claimed[lane] : passed_over;
      writer.push_back(layout::entity_on_offer(free(), slot_count_, position));
    }
  }

  const auto reused = static_cast<std::uint32_t>(std::min<std::uint64_t>(end, free_count_));
  free_count_ -= reused;
  slot_count_ += static_cast<std::uint32_t>(end - reused);
  slots_.grow(slot_count_ * sizeof(Slot));
  std::for_each(passed_over.rbegin(), passed_over.rend(), [&](EntityId id) { push_free(id); });
  return claimed;
}

void EntityIndex::release(EntityId entity) {
  const std::uint32_t index = layout::index_of(entity);
  const std::uint32_t generation = layout::generation_of(entity);
  slots_.as<Slot>()[index] = {};
  --living_;
  if (generation != std::numeric_limits<std::uint32_t>::max()) {
    push_free(layout::make_entity(index, generation + 1));
  }
}

void EntityIndex::clear() {
  std::fill_n(slots_.as<Slot>(), slot_count_, Slot{});
  slot_count_ = 0;
  free_count_ = 0;
  living_ = 0;
}

void EntityIndex::restore(std::uint32_t slots, std::span<const EntityId> free) {
  slot_count_ = slots;
  slots_.grow(slot_count_ * sizeof(Slot));
  for (const EntityId entity : free) push_free(entity);
}

void EntityIndex::push_free(EntityId entity) {
  free_.grow((free_count_ + std::uint64_t{1}) * sizeof(EntityId));
  free_.as<EntityId>()[free_count_++] = entity;
}

}  // namespace holm::ecs
