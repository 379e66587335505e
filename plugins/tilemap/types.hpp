// What the package shows to others, and keeps in the world. docs/2d.md describes it.
//
// Everything that a map needs once it is loaded is in the world, so only loading reads its files.
#pragma once

#include <array>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>

#include "libs/tiled/map.hpp"

namespace tiled = holm::tiled;
using deps::renderer::Sprite;
using deps::renderer::TileChunk;
using deps::renderer::TileLayer;
using deps::renderer::TileSet;
using deps::transform::Transform;

using Pair = std::array<float, 2>;

struct Tilemap {
  holm::String file = {};
  float pixels_per_unit = 16;
  std::int32_t layer = -1000;  ///< That of its first layer. Each further one has the next.
  bool pixelated = true;
  float depth = 16;  ///< Of its colliders.
};
HOLM_COMPONENT(Tilemap, file, pixels_per_unit, layer, pixelated, depth);
HOLM_ATTRIBUTE(Tilemap, "replicated");

struct Property {
  holm::String name = {};
  holm::String value = {};
};
HOLM_STRUCT(Property, name, value);

/// A convex part of a tile's collision shapes.
struct TileShape {
  holm::List<Pair> points = {};  ///< In pixels from the tile's centre, with Y down.
  bool is_circle = false;
  holm::List<Property> settings = {};  ///< Fields of its Collider.
};
HOLM_STRUCT(TileShape, points, is_circle, settings);

struct TileInfo {
  std::uint32_t tile = 0;
  holm::String kind = {};
  holm::List<Property> properties = {};
  holm::List<TileShape> shapes = {};
  Pair size = {};  ///< This and the offset are as in its TileSheet.
  Pair offset = {};
};
HOLM_STRUCT(TileInfo, tile, kind, properties, shapes, size, offset);

/// A map has it once it is loaded.
struct MapInfo {
  std::int32_t columns = 0;
  std::int32_t rows = 0;
  bool infinite = false;
  Pair size = {};  ///< In units.
  holm::List<Property> properties = {};
  holm::List<TileInfo> tiles = {};  ///< Those with a class, properties or shapes, in order.
};
HOLM_COMPONENT(MapInfo, columns, rows, infinite, size, properties, tiles);
HOLM_ATTRIBUTE(MapInfo, "replicated");

struct ChunkPlace {
  std::array<std::int32_t, 2> place = {};  ///< Its row, and then its column.
  holm::Entity entity = {};
};
HOLM_STRUCT(ChunkPlace, place, entity);

struct PlacedTile {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::uint32_t tile = 0;
};
HOLM_STRUCT(PlacedTile, column, row, tile);

/// A layer of tiles or an image, which is a child of its map.
struct MapLayer {
  holm::Entity map = {};
  holm::String name = {};
  std::uint32_t id = 0;     ///< Tiled's.
  std::uint32_t index = 0;  ///< From the back.
  holm::List<Property> properties = {};
  bool collides = false;
  holm::List<Property> collider_settings = {};
  holm::List<ChunkPlace> chunks = {};   ///< In order.
  holm::List<PlacedTile> waiting = {};  ///< For their chunks to be spawned.
};
HOLM_COMPONENT(MapLayer, map, name, id, index, properties, collides, collider_settings, chunks,
               waiting);
HOLM_ATTRIBUTE(MapLayer, "replicated");

struct SpawnedCollider {
  std::uint64_t digest = 0;
  holm::Entity entity = {};
};
HOLM_STRUCT(SpawnedCollider, digest, entity);

struct ChunkState {
  holm::List<std::uint32_t> edited = {};  ///< A bit for each cell that code has set, if any has.
  holm::List<SpawnedCollider> colliders = {};
};
HOLM_COMPONENT(ChunkState, edited, colliders);

struct MapObject {
  holm::Entity map = {};
  std::uint32_t id = 0;
  holm::String kind = {};
  Pair size = {};                ///< In units.
  holm::List<Pair> points = {};  ///< Of a polygon or a line, in its entity's own space.
  holm::List<Property> properties = {};
};
HOLM_COMPONENT(MapObject, map, id, kind, size, points, properties);

struct SpawnedObject {
  std::uint32_t id = 0;
  std::uint64_t digest = 0;
  holm::Entity entity = {};  ///< The game may have despawned it.
};
HOLM_STRUCT(SpawnedObject, id, digest, entity);

struct LoadedMap {
  holm::String file = {};
  std::uint64_t digest = 0;  ///< Of its files and its Tilemap.
  holm::List<SpawnedObject> objects = {};
};
HOLM_COMPONENT(LoadedMap, file, digest, objects);

struct SpriteFrame {
  holm::String image = {};
  std::array<float, 4> region = {};
  std::uint32_t milliseconds = 0;
};
HOLM_STRUCT(SpriteFrame, image, region, milliseconds);

/// Of an object that is an animated tile.
struct AnimatedTile {
  holm::List<SpriteFrame> frames = {};
};
HOLM_COMPONENT(AnimatedTile, frames);

// In these messages, a null map is the first, and a layer with no name is its first of tiles.

struct Cell {
  holm::Entity map = {};
  holm::String layer = {};
  std::int32_t column = 0;
  std::int32_t row = 0;
};
HOLM_MESSAGE(Cell, map, layer, column, row);

struct Tile {
  std::uint32_t tile = 0;
  holm::String kind = {};
  holm::List<Property> properties = {};
  std::array<float, 3> position = {};  ///< Of the cell's centre, in the world.
};
HOLM_MESSAGE(Tile, tile, kind, properties, position);

struct MapPoint {
  holm::Entity map = {};
  holm::String layer = {};
  std::array<float, 3> position = {};
};
HOLM_MESSAGE(MapPoint, map, layer, position);

struct TileEdit {
  holm::Entity map = {};
  holm::String layer = {};
  holm::List<PlacedTile> tiles = {};
};
HOLM_MESSAGE(TileEdit, map, layer, tiles);

struct NewObjects {
  holm::Entity map = {};
  holm::List<std::uint32_t> ids = {};  ///< In order.
};
HOLM_MESSAGE(NewObjects, map, ids);

using Configure = holm::Call<"configure", NewObjects>;
using Grow = holm::Call<"grow">;
