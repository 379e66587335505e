#pragma once

#include <vector>

#include "tests/kernel/world/sample_world.hpp"

namespace holm::fuzz {

/// For a world of ecs::sample_registry(). The third of the entities is dead.
std::vector<ecs::EntityId> populate(ecs::World& world);

/// The world keeps its invariants, and a save of it loads to the same hash.
void insist_on_soundness(const ecs::World& world);

}  // namespace holm::fuzz
