#include "kernel/execute/calls/plugin_slot.hpp"

#include <algorithm>
#include <atomic>

#include "holm/layout/command.hpp"
#include "kernel/execute/calls/bound_system.hpp"

namespace holm::kernel {

PluginSlot::PluginSlot(const v1::PluginSpec& spec, Host& host)
    : plugin(std::make_unique<Plugin>(spec, host)),
      inbox("the inbox of " + spec.name(), os::Segment::Sharing::kSealed),
      outbox("the outbox of " + spec.name(), os::Segment::Sharing::kWritable) {
  outbox.grow(layout::kProgressOffset + sizeof(std::uint64_t));
}

void PluginSlot::grant(const ecs::World& world) {
  Grants& grants = plugin->grants;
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

void PluginSlot::deliver(ecs::Bytes bytes, std::uint64_t rows, v1::View& view) {
  view.set_segment(v1::SEGMENT_INBOX);
  view.set_offset(reserve_inbox(bytes.size()));
  view.set_rows(rows);
  std::ranges::copy(bytes, inbox.data() + view.offset());
}

std::uint64_t PluginSlot::reserve_inbox(std::uint64_t size) {
  constexpr std::uint64_t kAlignment = 64;
  const std::uint64_t offset = (inbox_used + kAlignment - 1) / kAlignment * kAlignment;
  inbox_used = offset + size;
  inbox.grow(inbox_used);
  return offset;
}

ecs::Bytes PluginSlot::whole_outbox() const { return {outbox.data(), layout::kOutboxSize}; }

std::optional<ecs::Bytes> PluginSlot::read_outbox(std::uint64_t offset, std::uint64_t size) const {
  if (offset > layout::kOutboxSize || size > layout::kOutboxSize - offset) return std::nullopt;
  return whole_outbox().subspan(offset, size);
}

std::uint64_t PluginSlot::batch_progress() const {
  return std::atomic_ref(*outbox.as<std::uint64_t>(layout::kProgressOffset))
      .load(std::memory_order_relaxed);
}

std::vector<BoundSystem*> PluginSlot::hooks(ecs::Trigger trigger) const {
  std::vector<BoundSystem*> found = systems;
  std::erase_if(
      found, [&](const BoundSystem* system) { return system->declaration().trigger != trigger; });
  return found;
}

std::vector<BoundSystem*> PluginSlot::preparing_hooks() const {
  std::vector<BoundSystem*> found = hooks(ecs::Trigger::kCreate);
  if (saved_state) std::ranges::copy(hooks(ecs::Trigger::kLoad), std::back_inserter(found));
  return found;
}

absl::Status PluginSlot::trial_status() const {
  if (!is_on_trial) return absl::OkStatus();
  if (!trial_failure.empty()) return absl::AbortedError(trial_failure);
  return is_quarantined() ? absl::AbortedError(plugin->name() + " is quarantined")
                          : absl::OkStatus();
}

void PluginSlot::restart() {
  for (BoundSystem* system : systems) system->skips_in_a_row = 0;
  plugin->restart();
}

v1::PluginStatus PluginSlot::status() const {
  v1::PluginStatus status = plugin->status();
  status.set_restarts(former_restarts + status.restarts());
  status.set_skipped_runs(skipped_runs);
  status.set_swaps(swaps);
  status.set_run_seconds(std::chrono::duration<double>(run_time).count());
  return status;
}

void PluginSlot::trim_outbox() {
  constexpr std::uint64_t kWorthKeeping = 4U << 20U;
  if (outbox.resident() > kWorthKeeping) outbox.release(0, outbox.size());
}

}  // namespace holm::kernel
