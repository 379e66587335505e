// Bindings come in layers, and the last one of an action counts: the defaults, the game's, and
// those changed in play.
#pragma once

#include <cstdint>
#include <vector>

#include "types.hpp"

/// One player's actions, at rest.
std::vector<Action> bound_actions(const Options& options, const Rebound& rebound,
                                  std::uint32_t player);

/// Forgets the changes in play that `which` covers.
void restore(Rebound& rebound, const Restore& which);
void rebind(Rebound& rebound, const Binding& binding);
