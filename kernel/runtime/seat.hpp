// A plugin's place in one world: its process, its own two segments, and what it can write.
#pragma once

#include <cstdint>

#include "kernel/host/plugin.hpp"
#include "kernel/schedule/system.hpp"
#include "kernel/world/segment.hpp"
#include "kernel/world/world.hpp"

namespace holm::kernel {

struct Seat {
  Seat(const v1::PluginSpec& spec, Host& host);

  /// Lets the plugin map the world's index and heap, and the types that its systems declare.
  void grant(const ecs::World& world);

  /// Gives back the memory of an outbox that a large run has filled.
  void trim_outbox();

  Plugin plugin;
  ecs::Segment inbox;
  ecs::Segment outbox;
  /// Over all its systems. Any run can reach all of them, whatever its own system declared.
  ecs::TypeSet touches;
  ecs::TypeSet writes;
  std::uint64_t skipped_runs = 0;
  bool quarantine_is_reported = false;
};

}  // namespace holm::kernel
