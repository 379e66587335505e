// Tiles as the render thread has them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <tiles/placement.hpp>
#include <unordered_map>
#include <vector>

#include "types/tiles.hpp"

struct ChunkCopy {
  std::array<std::uint32_t, tiles::kChunkCells> tiles{};
  int count = 0;  ///< Of those that are not 0.
};

/// A layer's chunks, by row and column.
using TileGrid = std::map<std::pair<std::int32_t, std::int32_t>, std::shared_ptr<const ChunkCopy>>;

glm::dvec2 drawn_size_of(const TileSheet& sheet);

/// As of one moment of its animations.
class TileSetCopy {
 public:
  /// With the name of its image.
  using Sheet = std::pair<TileSheet, std::string>;

  TileSetCopy(const TileSet& set, std::uint64_t milliseconds);

  /// The tile that is drawn for one.
  [[nodiscard]] std::uint32_t shown(std::uint32_t number) const;
  /// Null if none has the tile.
  [[nodiscard]] const Sheet* sheet_of(std::uint32_t number) const;

  /// How far a tile may reach from its cell.
  double reach = 0;

 private:
  std::vector<Sheet> sheets_;  ///< In order of their first tiles.
  std::unordered_map<std::uint32_t, std::uint32_t> frames_;
};

/// Copies each chunk once, until it changes.
class TileGrids {
 public:
  void note_changed(holm::Entity chunk);
  void update(holm::Query<const TileChunk> chunks);
  /// Null if the layer has no chunks.
  [[nodiscard]] std::shared_ptr<const TileGrid> of(holm::Entity layer) const;

 private:
  bool is_stale_ = false;
  std::unordered_map<holm::Entity, std::shared_ptr<const ChunkCopy>> chunks_;
  std::unordered_map<holm::Entity, std::shared_ptr<TileGrid>> grids_;
};
