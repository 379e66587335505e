#include "kernel/runtime/seat.hpp"

#include <algorithm>

#include "holm/layout/command.hpp"

namespace holm::kernel {

Seat::Seat(const v1::PluginSpec& spec, Host& host)
    : plugin(spec, host),
      inbox("the inbox of " + spec.name(), ecs::Segment::Sharing::kSealed),
      outbox("the outbox of " + spec.name(), ecs::Segment::Sharing::kWritable) {
  outbox.grow(layout::kOutboxSize);
}

void Seat::grant(const ecs::World& world) {
  Grants& grants = plugin.grants;
  grants.add(v1::SEGMENT_ENTITIES, world.storage().entities.segment(), false);
  grants.add(v1::SEGMENT_SLOTS, world.index().slot_segment(), false);
  grants.add(v1::SEGMENT_FREE, world.index().free_segment(), false);
  grants.add(v1::SEGMENT_HEAP, world.heap().segment(), false);
  grants.add(v1::SEGMENT_INBOX, inbox, false);
  grants.add(v1::SEGMENT_OUTBOX, outbox, true);
  for (const ecs::TypeId type : touches) {
    if (const auto& store = world.storage().stores[type]) {
      grants.add(v1::SEGMENT_FIRST_TYPE + type, store->segment(),
                 std::ranges::binary_search(writes, type));
    }
  }
}

void Seat::trim_outbox() {
  constexpr std::uint64_t kWorthKeeping = 4U << 20U;
  if (outbox.resident() > kWorthKeeping) outbox.release(0, outbox.size());
}

}  // namespace holm::kernel
