// What the plugins of a game declare, gathered and checked. Errors list every fault, one on a line.
#pragma once

#include <deque>
#include <vector>

#include "absl/status/statusor.h"
#include "holm/v1/game.pb.h"
#include "kernel/runtime/seat.hpp"
#include "kernel/schedule/plan.hpp"

namespace holm::kernel {

/// Once every plugin has said Hello. Ids go by name, so the order of connection cannot matter.
/// The types of a `saved` world that no plugin declares are kept, so that their data is.
absl::StatusOr<ecs::Registry> gather_types(const v1::GameSpec& spec, const v1::Snapshot& saved,
                                           const std::deque<Seat>& seats);

/// What a plugin is told: also the scenes, and its own options.
absl::StatusOr<v1::Welcome> welcome_for(const Plugin& plugin, const v1::GameSpec& spec,
                                        const ecs::Registry& registry, std::uint32_t tick_rate);

/// Once every plugin has declared: its systems, plugin by plugin in the game's order.
absl::StatusOr<std::vector<ecs::System>> gather_systems(const std::deque<Seat>& seats,
                                                        const ecs::Registry& registry);

ecs::PlanRules plan_rules(const v1::GameSpec& spec, std::uint32_t tick_rate);

}  // namespace holm::kernel
