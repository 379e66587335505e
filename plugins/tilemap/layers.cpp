#include "layers.hpp"

#include <algorithm>

namespace {

void add_tiles(const MapContext& context, const MapInfo& info, const tiled::Layer& source,
               holm::Entity entity, MapLayer& layer, std::span<const LayerEdits> edits,
               holm::Commands& commands) {
  TileLayer layout = context.grid.layout;
  layout.tile_set = context.entity;
  layout.pixels_per_unit = context.settings.pixels_per_unit;
  layout.color = source.color;
  layout.layer = context.draw_layer(source);
  layout.pixelated = context.settings.pixelated;
  layout.sort_by_y = flag_of(source.properties, "sort_by_y", false);
  commands.add(entity, layout);

  layer.collides = flag_of(source.properties, "collides", source.parallax == tiled::Point{1, 1});
  layer.collider_settings = collider_settings(source.properties, context.types);
  const auto own = std::ranges::find_if(edits, [&](const LayerEdits& each) {
    return each.id == source.id && (source.id != 0 || each.name == source.name);
  });
  layer.chunks = spawn_chunks(
      {context.types.collider(), context.settings, info, entity, layer, layout}, source.chunks,
      own == edits.end() ? std::span<const PlacedTile>() : own->tiles, commands);
}

Sprite image_sprite(const MapContext& context, const tiled::Layer& source) {
  return {.image = source.image.name,
          .color = source.color,
          .layer = context.draw_layer(source),
          .pixelated = context.settings.pixelated,
          .pivot = {0, 0},
          .pixels_per_unit = context.settings.pixels_per_unit,
          .color_key = source.image.transparent};
}

}  // namespace

void spawn_layers(const MapContext& context, const MapInfo& info, std::span<const LayerEdits> edits,
                  holm::Commands& commands) {
  for (const tiled::Layer& source : context.map.layers) {
    const bool has_tiles = source.kind == tiled::Layer::Kind::kTiles;
    if (!has_tiles && source.image.name.empty()) continue;
    const glm::dvec2 corner =
        tiles::vec(source.offset) + (has_tiles ? context.grid.first_cell : glm::dvec2(0));
    const holm::Entity entity =
        commands.spawn(transform_at(to_units(corner, context.settings)),
                       deps::transform::Name{source.name}, holm::Parent{context.entity});
    MapLayer layer{.map = context.entity,
                   .name = source.name,
                   .id = source.id,
                   .index = context.index_of(source),
                   .properties = listed(source.properties)};
    if (has_tiles) {
      add_tiles(context, info, source, entity, layer, edits, commands);
    } else {
      commands.add(entity, image_sprite(context, source));
    }
    commands.add(entity, layer);
    context.add_layer_effects(entity, source, commands);
  }
}
