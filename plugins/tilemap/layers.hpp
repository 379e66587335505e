// Spawns a map's layers of tiles and images.
#pragma once

#include "chunks.hpp"
#include "map_context.hpp"

/// The tiles that code has set in a layer, which outlast a change of the map's file.
struct LayerEdits {
  std::uint32_t id = 0;
  std::string name;
  std::vector<PlacedTile> tiles;
};

void spawn_layers(const MapContext& context, const MapInfo& info, std::span<const LayerEdits> edits,
                  holm::Commands& commands);
