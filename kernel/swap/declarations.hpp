// What the plugins of a game declare, gathered and checked. Errors list every fault, one on a line.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "holm/v1/game.pb.h"
#include "kernel/host/plugin.hpp"
#include "kernel/schedule/plan.hpp"

namespace holm::kernel {

/// In the game's order.
using Plugins = std::vector<const Plugin*>;

/// Those that a saved world can have values of.
absl::StatusOr<ecs::Registry> saved_types(const v1::Snapshot& saved);

/// The types of a save, each with its id, as a running game would have them.
absl::StatusOr<ecs::Registry> with_present_types(ecs::Registry saved, const ecs::Registry& present);

/// Once every plugin has said Hello. Each type of `before` keeps its id, and one that no plugin
/// declares stays as it is, so that its data does. New ids go by name, so the order of connection
/// cannot matter.
absl::StatusOr<ecs::Registry> gather_types(const v1::GameSpec& spec, const ecs::Registry& before,
                                           const Plugins& plugins);

/// The components and resources that neither a plugin nor the spec declares.
ecs::TypeSet undeclared_types(const v1::GameSpec& spec, const ecs::Registry& registry,
                              const Plugins& plugins);

std::vector<v1::SceneInfo> scene_infos(const v1::GameSpec& spec);

/// What a plugin is told: also the scenes, and its own options.
absl::StatusOr<v1::Welcome> welcome_for(const Plugin& plugin,
                                        const std::vector<v1::SceneInfo>& scenes,
                                        const ecs::Registry& registry, std::uint32_t tick_rate);

/// Once every plugin has declared: its systems, plugin by plugin in the game's order.
absl::StatusOr<std::vector<ecs::System>> gather_systems(const Plugins& plugins,
                                                        const ecs::Registry& registry);

ecs::PlanRules plan_rules(const v1::GameSpec& spec, std::uint32_t tick_rate);

/// Disables what the spec's filters select among `systems`, which gather_systems() gave.
void apply_filters(const v1::GameSpec& spec, const Plugins& plugins,
                   const std::vector<ecs::System>& systems, ecs::PlanRules& rules);

}  // namespace holm::kernel
