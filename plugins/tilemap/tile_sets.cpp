#include "tile_sets.hpp"

#include <algorithm>

#include "grid.hpp"

namespace {

using deps::renderer::TileAnimation;
using deps::renderer::TileFrame;
using deps::renderer::TileSheet;

std::pair<glm::dvec2, glm::dvec2> in_cell(const tiled::Map& map, const MapTile& tile) {
  return tile.fitted(tile.set.fits_grid ? tiles::vec(map.cell_size) : tile.size);
}

TileSheet sheet_from(const tiled::Map& map, std::uint32_t first, std::uint32_t count) {
  const MapTile tile(map, first);
  const auto [size, offset] = in_cell(map, tile);
  return {.image = tile.image.name,
          .first = first,
          .count = count,
          .columns = std::max(tile.set.columns, 1U),
          .spacing = tile.set.spacing,
          .corner = {tile.region[0], tile.region[1]},
          .tile_size = {tile.region[2], tile.region[3]},
          .drawn_size = pair_of(size),
          .offset = pair_of(offset),
          .color_key = tile.image.transparent};
}

/// A set may have grown into the numbers of the next since the map was saved.
bool owns(const tiled::Map& map, const tiled::TileSet& set, std::uint32_t id) {
  return map.set_of(set.first + id) == &set && set.region_of(id);
}

}  // namespace

MapTile::MapTile(const tiled::Map& map, std::uint32_t tile)
    : set(*map.set_of(tile)),
      own(set.find((tile & tiles::kNumber) - set.first)),
      image((tile & tiles::kNumber) - set.first < set.count ? set.image : own->image),
      region(set.region_of((tile & tiles::kNumber) - set.first).value_or(decltype(region){})),
      size(region[2], region[3]) {}

std::pair<glm::dvec2, glm::dvec2> MapTile::fitted(glm::dvec2 box) const {
  glm::dvec2 scale = box / size;
  if (set.keeps_aspect) scale = glm::dvec2(std::min(scale.x, scale.y));
  return {size * scale,
          tiles::vec(set.offset) * scale + (box - size * scale) * glm::dvec2(0.5, -0.5)};
}

std::vector<std::pair<Outline, std::vector<Property>>> MapTile::shapes(
    glm::dvec2 drawn_size, const ComponentTypes& types) const {
  std::vector<std::pair<Outline, std::vector<Property>>> found;
  if (own == nullptr) return found;
  glm::dmat2 axes(1);
  glm::dvec2 origin = -size / 2.0;
  if (set.isometric_grid) {
    const glm::dvec2 cell = tiles::vec(*set.isometric_grid);
    axes = isometric_axes(cell);
    origin += glm::dvec2(cell.x / 2, size.y - cell.y);
  }
  const glm::dvec2 scale = drawn_size / size;
  for (const tiled::Object& shape : own->shapes) {
    std::vector<Property> settings = collider_settings(own->properties, types);
    std::ranges::copy(collider_settings(shape.properties, types), std::back_inserter(settings));
    for (Outline& outline : outlines_of(shape, axes)) {
      outline.transform(turning(shape.rotation), origin + axes * tiles::vec(shape.position));
      outline.transform({scale.x, 0, 0, scale.y}, {0, 0});
      found.emplace_back(std::move(outline), settings);
    }
  }
  return found;
}

std::array<float, 4> MapTile::sprite_region() const {
  const auto part = [&](int i) { return static_cast<float>(1.0 * region[i] / image.size[i % 2]); };
  return {part(0), part(1), part(2), part(3)};
}

TileSet make_tile_set(const tiled::Map& map) {
  std::vector<TileSheet> sheets;
  std::vector<TileAnimation> animations;
  for (const tiled::TileSet& set : map.tile_sets) {
    if (set.count > 0 && owns(map, set, 0)) sheets.push_back(sheet_from(map, set.first, set.count));
    for (const auto& [id, tile] : set.tiles) {
      if (!owns(map, set, id)) continue;
      if (id >= set.count) sheets.push_back(sheet_from(map, set.first + id, 1));
      std::vector<TileFrame> frames;
      frames.reserve(tile.frames.size());
      for (const auto [shown, milliseconds] : tile.frames)
        frames.push_back({set.first + shown, milliseconds});
      if (!frames.empty()) animations.push_back({set.first + id, frames});
    }
  }
  return {sheets, animations};
}

holm::List<TileInfo> make_tile_infos(const tiled::Map& map, const ComponentTypes& types) {
  std::vector<TileInfo> infos;
  for (const tiled::TileSet& set : map.tile_sets) {
    for (const auto& [id, own] : set.tiles) {
      if (!owns(map, set, id) || (own.kind.empty() && own.properties.empty() && own.shapes.empty()))
        continue;
      const MapTile tile(map, set.first + id);
      const auto [size, offset] = in_cell(map, tile);
      std::vector<TileShape> shapes;
      for (const auto& [outline, settings] : tile.shapes(size, types)) {
        std::vector<Pair> points;
        std::ranges::transform(outline.points, std::back_inserter(points), pair_of);
        shapes.push_back({points, outline.is_circle, settings});
      }
      infos.push_back({set.first + id, own.kind, listed(own.properties), shapes, pair_of(size),
                       pair_of(offset)});
    }
  }
  return infos;
}
