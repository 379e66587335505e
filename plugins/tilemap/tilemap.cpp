// Keeps the entities of each Tilemap as its file says. docs/2d.md describes the package.
#include "cells.hpp"
#include "layers.hpp"
#include "libs/text/wording.hpp"
#include "objects/configure.hpp"
#include "objects/objects.hpp"
#include "report.hpp"
#include "tile_sets.hpp"

namespace {

using LoadableMaps = holm::Query<const Tilemap, holm::Optional<LoadedMap>, holm::Optional<MapInfo>,
                                 holm::Optional<TileSet>>;
using RemovedMaps = holm::Query<const LoadedMap, holm::Without<Tilemap>>;

/// One run of the system "load".
struct MapLoader {
  const holm::Plugin& plugin;
  const ComponentTypes& types;
  MapFiles& files;
  holm::Query<const MapLayer> layers;
  holm::Query<const TileChunk, const ChunkState> chunks;
  holm::Commands& commands;

  /// A map whose file cannot be used stays as it is.
  void update(holm::Entity entity, const Tilemap& settings, const LoadedMap* loaded) const {
    if (settings.file.empty()) {
      if (loaded != nullptr) unload(entity, *loaded);
      return;
    }
    if (!(settings.pixels_per_unit >= 1e-3F && settings.pixels_per_unit <= 1e6F &&
          settings.depth > 0)) {
      return report("the map " + holm::text::quote(settings.file) +
                    " is not loaded: its Tilemap needs pixels_per_unit from 0.001 to 1,000,000, "
                    "and a depth above 0");
    }
    const tiled::Map* map = files.get(settings.file.str());
    if (map == nullptr) return;
    const std::uint64_t digest =
        Digest()
            .add(map->digest, settings.file, settings.pixels_per_unit, settings.layer,
                 settings.pixelated, settings.depth, types.collider() != nullptr)
            .value();
    if (loaded == nullptr || loaded->digest != digest)
      load({entity, settings, *map, types}, loaded, digest);
  }

  void load(const MapContext& context, const LoadedMap* former, std::uint64_t digest) const {
    const bool is_reload = former != nullptr && former->file == context.settings.file.view();
    std::vector<LayerEdits> edits;
    if (is_reload) edits = edits_of(context.entity);
    if (former != nullptr) despawn_layers(context.entity);
    if (former != nullptr && !is_reload) despawn_objects(*former);

    const tiled::Map& map = context.map;
    const MapInfo info{
        .columns = map.columns,
        .rows = map.rows,
        .infinite = map.is_infinite,
        .size = pair_of(context.grid.size / double{context.settings.pixels_per_unit}),
        .properties = listed(map.properties),
        .tiles = make_tile_infos(map, types)};
    spawn_layers(context, info, edits, commands);
    const holm::List<SpawnedObject> objects = spawn_objects(
        context, is_reload ? former->objects.view() : std::span<const SpawnedObject>(), plugin,
        commands);
    commands.add(context.entity, info, make_tile_set(map),
                 LoadedMap{context.settings.file, digest, objects});
  }

  void unload(holm::Entity map, const LoadedMap& loaded) const {
    despawn_layers(map);
    despawn_objects(loaded);
    commands.remove<LoadedMap, MapInfo, TileSet>(map);
  }

  [[nodiscard]] std::vector<LayerEdits> edits_of(holm::Entity map) const {
    std::vector<LayerEdits> edits;
    layers.each([&](const MapLayer& layer) {
      if (layer.map != map) return;
      LayerEdits& own = edits.emplace_back(LayerEdits{layer.id, layer.name.str(), {}});
      for (const ChunkPlace& place : layer.chunks) {
        if (const auto found = chunks.get(place.entity)) {
          collect_edits(std::get<0>(*found), std::get<1>(*found), own.tiles);
        }
      }
    });
    return edits;
  }

  void despawn_layers(holm::Entity map) const {
    layers.each([&](holm::Entity entity, const MapLayer& layer) {
      if (layer.map == map) commands.despawn(entity);
    });
  }

  void despawn_objects(const LoadedMap& loaded) const {
    for (const SpawnedObject& object : loaded.objects) commands.despawn(object.entity);
  }
};

}  // namespace

HOLM_PLUGIN(plugin) {
  static const ComponentTypes kTypes(plugin);
  static MapFiles files;

  const auto load =
      [&plugin](LoadableMaps maps, RemovedMaps removed, holm::Query<const MapLayer> layers,
                holm::Query<const TileChunk, const ChunkState> chunks, holm::Commands& commands) {
        files.refresh();
        const MapLoader loader{plugin, kTypes, files, layers, chunks, commands};
        maps.each([&](holm::Entity entity, const Tilemap& settings, const LoadedMap* loaded,
                      MapInfo*, TileSet*) { loader.update(entity, settings, loaded); });
        removed.each(
            [&](holm::Entity entity, const LoadedMap& loaded) { loader.unload(entity, loaded); });
      };
  plugin.start(load);
  plugin.system("load", {.stage = "input"}, load);
  declare_configure(plugin, kTypes, files);
  declare_cell_systems(plugin, kTypes);

  plugin.system("animate", {.stage = "cleanup"},
                [rate = plugin.tick_rate()](holm::Context& ctx,
                                            holm::Query<const AnimatedTile, Sprite> objects) {
                  const std::uint64_t milliseconds = (ctx.tick() + 1) * 1000 / rate;
                  objects.each([&](const AnimatedTile& animation, Sprite& sprite) {
                    if (animation.frames.empty()) return;
                    const SpriteFrame& frame = tiles::frame_at(animation.frames, milliseconds);
                    if (sprite.image != frame.image.view()) sprite.image = frame.image;
                    sprite.region = frame.region;
                  });
                });
}
