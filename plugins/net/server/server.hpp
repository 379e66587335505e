// Sends clients the world's changes. In each frame `collect` only reads, and `flush` sends
// what it found, so nothing leaves from a run that is undone.
#pragma once

#include <holm/holm.hpp>

#include "settings.hpp"

void declare_server(holm::Plugin& plugin, const Settings& settings);
