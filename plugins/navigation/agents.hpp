// Moves the agents.
#pragma once

#include <holm/holm.hpp>

void declare_agents(holm::Plugin& plugin);
