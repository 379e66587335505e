// One map as it is being spawned.
#pragma once

#include <absl/strings/numbers.h>

#include "fields.hpp"
#include "grid.hpp"

struct MapContext {
  MapContext(holm::Entity entity, const Tilemap& settings, const tiled::Map& map,
             const ComponentTypes& types)
      : entity(entity), settings(settings), map(map), types(types), grid(map) {
    std::int32_t next = settings.layer;
    for (const tiled::Layer& layer : map.layers) {
      const tiled::Property* given = tiled::find(layer.properties, "layer");
      if (std::int32_t number = 0; given != nullptr && absl::SimpleAtoi(given->value, &number))
        next = number;
      draw_layers_.push_back(next);
      if (next < INT32_MAX) ++next;
    }
  }

  [[nodiscard]] std::uint32_t index_of(const tiled::Layer& layer) const {
    return &layer - map.layers.data();
  }
  /// The renderer's `layer` for what is in one of the map's.
  [[nodiscard]] std::int32_t draw_layer(const tiled::Layer& layer) const {
    return draw_layers_[index_of(layer)];
  }

  /// Gives what is drawn of a layer that layer's parallax and visibility.
  void add_layer_effects(holm::Entity drawn, const tiled::Layer& layer,
                         holm::Commands& commands) const {
    if (layer.parallax != tiled::Point{1, 1} || layer.repeat[0] || layer.repeat[1]) {
      commands.add(drawn,
                   deps::renderer::Parallax{
                       pair_of(tiles::vec(layer.parallax)),
                       pair_of(to_units(tiles::vec(map.parallax_origin), settings)), layer.repeat});
    }
    if (!layer.is_visible) commands.add(drawn, deps::renderer::Hidden{});
  }

  holm::Entity entity;
  const Tilemap& settings;
  const tiled::Map& map;
  const ComponentTypes& types;
  Grid grid;

 private:
  std::vector<std::int32_t> draw_layers_;
};
