#include "chunks.hpp"

#include <algorithm>

static_assert(tiles::kChunkSide == tiled::kChunkSide && tiles::kChunkSide == 32);

holm::Entity find_chunk(const MapLayer& layer, ChunkKey key) {
  const std::span all = layer.chunks.view();
  const auto found = std::ranges::lower_bound(all, key, {}, &ChunkPlace::place);
  return found != all.end() && found->place == key ? found->entity : holm::Entity();
}

void edit_chunk(TileChunk& chunk, ChunkState& state, std::span<const PlacedTile> edits) {
  if (edits.empty()) return;
  std::vector<std::uint32_t> cells = chunk.tiles.to_vector();
  std::vector<std::uint32_t> edited = state.edited.to_vector();
  cells.resize(tiles::kChunkCells);
  edited.resize(tiles::kChunkSide);
  for (const PlacedTile& edit : edits) {
    const int index = tiles::index_in_chunk(edit.column, edit.row);
    cells[index] = edit.tile;
    edited[index / 32] |= 1U << index % 32;
  }
  chunk.tiles = cells;
  state.edited = edited;
}

void collect_edits(const TileChunk& chunk, const ChunkState& state,
                   std::vector<PlacedTile>& edits) {
  const auto count = static_cast<int>(std::min(state.edited.size() * 32, chunk.tiles.size()));
  for (int index = 0; index < count; ++index) {
    if ((state.edited[index / 32] >> index % 32 & 1) == 0) continue;
    edits.push_back(
        {chunk.column * 32 + index % 32, chunk.row * 32 + index / 32, chunk.tiles[index]});
  }
}

std::map<ChunkKey, std::vector<PlacedTile>> by_chunk(std::span<const PlacedTile> edits) {
  std::map<ChunkKey, std::vector<PlacedTile>> groups;
  for (const PlacedTile& edit : edits) groups[chunk_key(edit.column, edit.row)].push_back(edit);
  return groups;
}

holm::List<ChunkPlace> spawn_chunks(const LayerColliders& colliders, const tiled::Chunks& chunks,
                                    std::span<const PlacedTile> edits, holm::Commands& commands) {
  std::map<ChunkKey, std::vector<PlacedTile>> groups = by_chunk(edits);
  for (const auto& [key, cells] : chunks) groups.try_emplace(key);

  std::vector<ChunkPlace> places = colliders.layer.chunks.to_vector();
  for (const auto& [key, group] : groups) {
    TileChunk chunk{.layer = colliders.entity, .column = key[1], .row = key[0]};
    if (const auto given = chunks.find(key); given != chunks.end()) chunk.tiles = given->second;
    ChunkState state;
    edit_chunk(chunk, state, group);
    colliders.update(chunk, state, commands);
    places.push_back({key, commands.spawn(chunk, state, holm::Parent{colliders.entity})});
  }
  std::ranges::sort(places, {}, &ChunkPlace::place);
  return places;
}
