// A map's tile sets, as the renderer and the colliders take them.
#pragma once

#include "colliders.hpp"

/// All that the map says of one tile, which it must have.
struct MapTile {
  MapTile(const tiled::Map& map, std::uint32_t tile);

  /// How large it is drawn in a box, and how far it is from that box's bottom left corner.
  [[nodiscard]] std::pair<glm::dvec2, glm::dvec2> fitted(glm::dvec2 box) const;
  /// Its collision shapes, from its centre, when it is drawn at a size; and their settings.
  [[nodiscard]] std::vector<std::pair<Outline, std::vector<Property>>> shapes(
      glm::dvec2 drawn_size, const ComponentTypes& types) const;
  /// As fractions of the image.
  [[nodiscard]] std::array<float, 4> sprite_region() const;

  const tiled::TileSet& set;
  const tiled::Tile* own;  ///< Null if it has nothing of its own.
  const tiled::Image& image;
  std::array<std::uint32_t, 4> region;
  glm::dvec2 size;
};

TileSet make_tile_set(const tiled::Map& map);
holm::List<TileInfo> make_tile_infos(const tiled::Map& map, const ComponentTypes& types);
