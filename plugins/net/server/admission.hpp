// Makes players of those who are connected, and input of what they send. All that it knows is in
// the world, so a recording of the server replays.
#pragma once

#include <holm/holm.hpp>

#include "protocol/replicated_type.hpp"

void declare_admission(holm::Plugin& plugin, const ReplicatedTypes& types);
