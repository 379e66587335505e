// The entities that hold a layer's tiles.
#pragma once

#include "colliders.hpp"

using ChunkKey = std::array<std::int32_t, 2>;

inline ChunkKey chunk_key(std::int32_t column, std::int32_t row) {
  return {row >> tiles::kChunkShift, column >> tiles::kChunkShift};
}

/// Null if the layer has none there.
holm::Entity find_chunk(const MapLayer& layer, ChunkKey key);

/// Sets tiles that are all in this chunk, and notes them as edited.
void edit_chunk(TileChunk& chunk, ChunkState& state, std::span<const PlacedTile> edits);
/// Appends the tiles that edit_chunk() has set.
void collect_edits(const TileChunk& chunk, const ChunkState& state, std::vector<PlacedTile>& edits);
std::map<ChunkKey, std::vector<PlacedTile>> by_chunk(std::span<const PlacedTile> edits);

/// Spawns chunks with these tiles and then these edits, and gives the layer's list with them in it.
holm::List<ChunkPlace> spawn_chunks(const LayerColliders& colliders, const tiled::Chunks& chunks,
                                    std::span<const PlacedTile> edits, holm::Commands& commands);
