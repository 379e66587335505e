// A plugin's place in one world: its process, its own two segments, and what it can write.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernel/host/plugin.hpp"
#include "kernel/os/segment.hpp"
#include "kernel/schedule/system.hpp"
#include "kernel/world/world.hpp"

namespace holm::kernel {

class BoundSystem;

struct PluginSlot {
  PluginSlot(const v1::PluginSpec& spec, Host& host);

  /// Lets the plugin map the world's index and heap, and the types that its systems declare.
  void grant(const ecs::World& world);

  /// Copies bytes to the end of what the inbox holds, and describes them as `rows` rows.
  void deliver(ecs::Bytes bytes, std::uint64_t rows, v1::View& view);
  /// The offset of `size` more bytes of the inbox.
  std::uint64_t reserve_inbox(std::uint64_t size);

  /// Nothing if they lie outside it.
  [[nodiscard]] std::optional<ecs::Bytes> read_outbox(std::uint64_t offset,
                                                      std::uint64_t size) const;
  [[nodiscard]] ecs::Bytes whole_outbox() const;
  /// The id of the run of a batch that the process has begun last, if it is honest.
  [[nodiscard]] std::uint64_t batch_progress() const;
  /// Gives back the memory of an outbox that a large run has filled.
  void trim_outbox();

  [[nodiscard]] std::vector<BoundSystem*> hooks(ecs::Trigger trigger) const;
  /// Those that a new process must run before any other.
  [[nodiscard]] std::vector<BoundSystem*> preparing_hooks() const;
  [[nodiscard]] v1::PluginStatus status() const;
  [[nodiscard]] bool has_spec(const v1::PluginSpec& spec) const {
    return plugin->spec().SerializeAsString() == spec.SerializeAsString();
  }
  /// Why an earlier build must take its place, if one must.
  [[nodiscard]] absl::Status trial_status() const;
  /// Ends any process and any quarantine, and starts afresh.
  void restart();
  /// Whether it can take a run now.
  [[nodiscard]] bool is_prepared() const { return plugin->progress.is_prepared; }
  [[nodiscard]] bool is_quarantined() const {
    return plugin->state() == Plugin::State::kQuarantined;
  }

  std::size_t position = 0;  ///< In the game's order.
  std::unique_ptr<Plugin> plugin;
  os::Segment inbox;
  std::uint64_t inbox_used = 0;
  os::Segment outbox;
  // Each is used again, so that a call allocates little.
  v1::ToPlugin run_message;
  v1::ToPlugin batch_message;

  /// Those that are neither disabled nor replaced.
  std::vector<BoundSystem*> systems;
  /// Over all of them. Any run can reach all these types, whatever its own system declared.
  ecs::TypeSet touches;
  ecs::TypeSet writes;

  /// What its save hook gave last, or the loaded save held.
  std::optional<std::string> saved_state;
  /// A stray write of this build was found, so each of its runs goes alone and is copied whole.
  bool has_strayed = false;

  bool quarantine_is_reported = false;
  /// An earlier build takes its place if a run of this one fails for good.
  bool is_on_trial = false;
  /// Why that is due, if it is.
  std::string trial_failure;
  /// The fixed and frame systems of this build that have committed a run during a trial.
  std::set<std::string> proven;

  // These count over all the builds that the package has had.
  std::uint64_t skipped_runs = 0;
  std::uint64_t swaps = 0;
  std::uint64_t former_restarts = 0;
  std::chrono::nanoseconds run_time{};
};

/// A slot keeps its address as a swap moves it from one list to another.
using PluginSlots = std::list<PluginSlot>;

/// Whether an earlier build must take the place of one.
inline bool has_failed_trial(const PluginSlots& slots) {
  return std::ranges::any_of(
      slots, [](const PluginSlot& slot) { return slot.is_on_trial && !slot.trial_status().ok(); });
}

/// Null if no slot has that package.
template <typename Slots>
auto* find_slot(Slots& slots, std::string_view package) {
  const auto found = std::ranges::find_if(
      slots, [&](const PluginSlot& slot) { return slot.plugin->name() == package; });
  return found == slots.end() ? nullptr : &*found;
}

}  // namespace holm::kernel
