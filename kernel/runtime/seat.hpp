// A plugin's place in one world: its process, its own two segments, and what it can write.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/host/plugin.hpp"
#include "kernel/schedule/system.hpp"
#include "kernel/world/segment.hpp"
#include "kernel/world/world.hpp"

namespace holm::kernel {

class BoundSystem;

struct Seat {
  Seat(std::size_t position, const v1::PluginSpec& spec, Host& host);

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
  /// Gives back the memory of an outbox that a large run has filled.
  void trim_outbox();

  [[nodiscard]] std::vector<BoundSystem*> hooks(ecs::Trigger trigger) const;
  /// Whether it can take a run now.
  [[nodiscard]] bool is_prepared() const { return plugin->progress.is_prepared; }
  [[nodiscard]] bool is_quarantined() const {
    return plugin->state() == Plugin::State::kQuarantined;
  }

  std::size_t position;  ///< In the game's order.
  std::unique_ptr<Plugin> plugin;
  v1::ToPlugin welcome;
  ecs::Segment inbox;
  std::uint64_t inbox_used = 0;
  ecs::Segment outbox;

  /// Those that are neither disabled nor replaced.
  std::vector<BoundSystem*> systems;
  /// Over all of them. Any run can reach all these types, whatever its own system declared.
  ecs::TypeSet touches;
  ecs::TypeSet writes;

  /// What its save hook gave last, or the loaded save held.
  std::optional<std::string> saved_state;
  std::uint64_t skipped_runs = 0;
  bool quarantine_is_reported = false;
};

}  // namespace holm::kernel
