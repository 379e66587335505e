// Bindings come in layers, and the last one of an action counts: the defaults, the game's, and
// those changed in play.
#pragma once

#include <cstdint>
#include <vector>

#include "types.hpp"

/// One player's actions, at rest.
std::vector<Action> bound_actions(const Options& options, const Rebound& rebound,
                                  std::uint32_t player);

/// The changes for the first player at this machine, as changes for every player.
Rebound of_first_player(const Rebound& rebound);
/// What a client has sent, without the actions that this game lacks.
Rebound of_client(const holm::List<Binding>& sent, const Options& options, std::uint32_t player);

/// Forgets the changes in play that `which` covers.
void restore(Rebound& rebound, const Restore& which);
void rebind(Rebound& rebound, const Binding& binding);
