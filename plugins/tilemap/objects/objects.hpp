// Spawns the entities of a map's objects. configure.hpp gives them their components' fields.
#pragma once

#include "map_context.hpp"

/// Spawns the objects that are new or have changed since `former`, and despawns what those replace.
/// So one that the game has moved or despawned stays so, unless the file says something new of it.
holm::List<SpawnedObject> spawn_objects(const MapContext& context,
                                        std::span<const SpawnedObject> former,
                                        const holm::Plugin& plugin, holm::Commands& commands);
