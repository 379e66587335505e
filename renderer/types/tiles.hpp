// Grids of tiles. Lengths are in pixels, with Y down.
#pragma once

#include "types/colors.hpp"

/// Tiles of one size, in rows within an image.
struct TileSheet {
  holm::String image = {};
  std::uint32_t first = 0;  ///< The number of its first tile.
  std::uint32_t count = 0;
  std::uint32_t columns = 0;
  std::uint32_t spacing = 0;
  std::array<std::uint32_t, 2> corner = {};  ///< Of the first tile, in the image.
  std::array<std::uint32_t, 2> tile_size = {};
  std::array<float, 2> drawn_size = {};  ///< With 0, it is `tile_size`.
  std::array<float, 2> offset = {};      ///< From the bottom left corner of the cell.
  Rgba color_key = {};
};
HOLM_STRUCT(TileSheet, image, first, count, columns, spacing, corner, tile_size, drawn_size, offset,
            color_key);

struct TileFrame {
  std::uint32_t tile = 0;
  std::uint32_t milliseconds = 0;
};
HOLM_STRUCT(TileFrame, tile, milliseconds);

struct TileAnimation {
  std::uint32_t tile = 0;
  holm::List<TileFrame> frames = {};
};
HOLM_STRUCT(TileAnimation, tile, frames);

struct TileSet {
  holm::List<TileSheet> sheets = {};
  holm::List<TileAnimation> animations = {};
};
HOLM_COMPONENT(TileSet, sheets, animations);
HOLM_ATTRIBUTE(TileSet, "replicated");

/// The top left corner of the cell (0, 0) is at its entity.
struct TileLayer {
  holm::Entity tile_set = {};  ///< The entity with its TileSet.
  float pixels_per_unit = 16;
  std::array<float, 2> cell_size = {16, 16};
  std::array<float, 2> column_step = {16, 0};
  std::array<float, 2> row_step = {0, 16};
  std::array<float, 2> odd_column_shift = {};
  std::array<float, 2> odd_row_shift = {};
  Rgba color = {1, 1, 1, 1};
  std::int32_t layer = 0;
  bool pixelated = true;
  bool sort_by_y = false;
  bool from_right = false;  ///< These two say which tiles are drawn first.
  bool from_bottom = false;
  bool hexagonal = false;  ///< Bits 29 and 28 of a tile then turn it by 60 and 120 degrees.
};
HOLM_COMPONENT(TileLayer, tile_set, pixels_per_unit, cell_size, column_step, row_step,
               odd_column_shift, odd_row_shift, color, layer, pixelated, sort_by_y, from_right,
               from_bottom, hexagonal);
HOLM_ATTRIBUTE(TileLayer, "replicated");

/// 32 by 32 cells of a layer, from the cell (32 * column, 32 * row).
struct TileChunk {
  holm::Entity layer = {};
  std::int32_t column = 0;
  std::int32_t row = 0;
  /// By rows. 0 is no tile. Bits 31, 30 and 29 flip one across, down, and over its diagonal.
  holm::List<std::uint32_t> tiles = {};
};
HOLM_COMPONENT(TileChunk, layer, column, row, tiles);
HOLM_ATTRIBUTE(TileChunk, "replicated");
