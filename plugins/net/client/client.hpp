// A client's systems. Each update from the server is a posted call of `receive`.
#pragma once

#include <holm/holm.hpp>

#include "settings.hpp"

void declare_client(holm::Plugin& plugin, const Settings& settings);
