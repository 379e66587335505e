// Gives objects what their classes and properties say. That may change any component of a prefab,
// so it is a manual system: it runs alone, right after the entities are spawned, and orders
// nothing.
#pragma once

#include "fields.hpp"
#include "map_files.hpp"

/// Both arguments must last as long as the process.
void declare_configure(holm::Plugin& plugin, const ComponentTypes& types, MapFiles& files);
