#include "cells.hpp"

#include <absl/strings/str_cat.h>

#include <transform/hierarchy.hpp>

#include "chunks.hpp"
#include "grid.hpp"
#include "libs/text/wording.hpp"

namespace {

using Maps = holm::Query<const Tilemap, const MapInfo, const TileSet>;
using ReadLayers = holm::Query<const MapLayer, const TileLayer>;
using WrittenLayers = holm::Query<MapLayer, const TileLayer>;
using Places = holm::Query<const Transform, holm::Optional<const holm::Parent>>;

template <class Layers>
holm::Entity choose_layer(holm::Context& ctx, const Maps& maps, const Layers& layers,
                          holm::Entity map, std::string_view name) {
  if (map == holm::Entity()) {
    maps.each([&](holm::Entity each, const Tilemap&, const MapInfo&, const TileSet&) {
      if (map == holm::Entity() || each < map) map = each;
    });
  }
  if (!maps.contains(map)) ctx.refuse("there is no such map, or it is not loaded yet");
  holm::Entity found;
  std::uint32_t first = UINT32_MAX;
  layers.each([&](holm::Entity each, const MapLayer& layer, const TileLayer&) {
    if (layer.map != map || layer.index >= first || !(name.empty() || layer.name == name)) return;
    first = layer.index;
    found = each;
  });
  if (found != holm::Entity()) return found;

  std::vector<std::string> names;
  layers.each([&](const MapLayer& layer, const TileLayer&) {
    if (layer.map == map) names.push_back(layer.name.str());
  });
  if (names.empty()) ctx.refuse("the map has no layer of tiles");
  ctx.refuse("the map has no layer of tiles called " + holm::text::quote(name) + "; " +
             holm::text::suggest_or_list(name, names, "layers"));
}

transform::Pose pose_of(holm::Entity entity, const Places& places) {
  const holm::Parent self{entity};
  return transform::pose_of_parent(&self, places);
}

Tile get_tile(const Cell& cell, holm::Context& ctx, Maps maps, ReadLayers layers,
              holm::Query<const TileChunk> chunks, Places places) {
  const holm::Entity entity = choose_layer(ctx, maps, layers, cell.map, cell.layer);
  const auto [layer, layout] = *layers.get(entity);
  const auto [settings, info, set] = *maps.get(layer.map);
  Tile found;
  const TileChunk* chunk = chunks.get(find_chunk(layer, chunk_key(cell.column, cell.row)));
  if (chunk != nullptr && chunk->tiles.size() == tiles::kChunkCells) {
    found.tile = chunk->tiles[tiles::index_in_chunk(cell.column, cell.row)];
  }
  if (const TileInfo* own = find_info(info, found.tile)) {
    found.kind = own->kind;
    found.properties = own->properties;
  }
  const glm::dvec2 centre =
      tiles::cell_corner(layout, cell.column, cell.row) + tiles::vec(layout.cell_size) / 2.0;
  const transform::Pose local{.position = glm::vec3(to_units(centre, settings), 0)};
  found.position = transform::triple((pose_of(entity, places) * local).position);
  return found;
}

Cell locate_cell(const MapPoint& point, holm::Context& ctx, Maps maps, ReadLayers layers,
                 Places places) {
  const holm::Entity entity = choose_layer(ctx, maps, layers, point.map, point.layer);
  const auto [layer, layout] = *layers.get(entity);
  const glm::vec3 local = pose_of(entity, places).localise(transform::vec(point.position));
  if (!std::isfinite(local.x + local.y))
    ctx.refuse("the position is not finite, or the map has a scale of 0");
  const glm::ivec2 cell =
      cell_at(layout, glm::dvec2(local.x, -local.y) * double{layout.pixels_per_unit});
  return {layer.map, layer.name, cell.x, cell.y};
}

void check_edit(holm::Context& ctx, const PlacedTile& edit, const MapInfo& info,
                const TileSet& set) {
  const auto is_within = [&](std::int32_t place, std::int32_t count) {
    return info.infinite ? std::abs(std::int64_t{place}) <= tiled::kFarthestCell
                         : place >= 0 && place < count;
  };
  if (!is_within(edit.column, info.columns) || !is_within(edit.row, info.rows)) {
    ctx.refuse(absl::StrCat("the column ", edit.column, " and the row ", edit.row,
                            " are outside the map, which ",
                            info.infinite ? "reaches 1,000,000 cells each way"
                                          : absl::StrCat("is ", info.columns, " by ", info.rows)));
  }
  const std::uint32_t number = edit.tile & tiles::kNumber;
  const std::span sheets = set.sheets.view();
  const auto next = std::ranges::upper_bound(sheets, number, {}, &deps::renderer::TileSheet::first);
  if (number != 0 && (next == sheets.begin() || number - next[-1].first >= next[-1].count)) {
    ctx.refuse(absl::StrCat("no tile set of the map has the tile ", number));
  }
}

void set_tiles(const holm::Type* collider, const TileEdit& edit, holm::Context& ctx,
               const Maps& maps, const WrittenLayers& layers,
               const holm::Query<TileChunk, ChunkState>& chunks, holm::Commands& commands) {
  const holm::Entity entity = choose_layer(ctx, maps, layers, edit.map, edit.layer);
  const auto [layer, layout] = *layers.get(entity);
  const auto [settings, info, set] = *maps.get(layer.map);
  for (const PlacedTile& each : edit.tiles) check_edit(ctx, each, info, set);

  const LayerColliders colliders{collider, settings, info, entity, layer, layout};
  std::vector<PlacedTile> waiting;
  for (const auto& [key, group] : by_chunk(edit.tiles.view())) {
    if (const auto found = chunks.get(find_chunk(layer, key))) {
      const auto [chunk, state] = *found;
      edit_chunk(chunk, state, group);
      colliders.update(chunk, state, commands);
    } else {
      waiting.insert(waiting.end(), group.begin(), group.end());
    }
  }
  if (waiting.empty()) return;
  // A chunk spawned here would be unknown to the transaction's later calls, so one more spawns it.
  if (layer.waiting.empty()) commands.transact(Grow());
  waiting.insert(waiting.begin(), layer.waiting.begin(), layer.waiting.end());
  if (layer.chunks.size() + by_chunk(waiting).size() > tiled::kMaxChunks) {
    ctx.refuse("the layer's tiles would lie in more than 32,768 chunks of 32 by 32");
  }
  layer.waiting = waiting;
}

}  // namespace

void declare_cell_systems(holm::Plugin& plugin, const ComponentTypes& types) {
  const holm::Type* collider = types.collider();
  plugin.system("get", {.tick = holm::Manual()}, get_tile);
  plugin.system("locate", {.tick = holm::Manual()}, locate_cell);
  plugin.system(
      "set", {.tick = holm::Manual()},
      [collider](const TileEdit& edit, holm::Context& ctx, Maps maps, WrittenLayers layers,
                 holm::Query<TileChunk, ChunkState> chunks, holm::Commands& commands) {
        set_tiles(collider, edit, ctx, maps, layers, chunks, commands);
      });
  plugin.manual<Grow>([collider](Maps maps, WrittenLayers layers, holm::Commands& commands) {
    layers.each([&](holm::Entity entity, MapLayer& layer, const TileLayer& layout) {
      const auto map = maps.get(layer.map);
      if (layer.waiting.empty() || !map) return;
      const LayerColliders colliders{collider, std::get<0>(*map), std::get<1>(*map), entity, layer,
                                     layout};
      layer.chunks = spawn_chunks(colliders, {}, layer.waiting.view(), commands);
      layer.waiting = {};
    });
  });
}
