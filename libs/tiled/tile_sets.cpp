#include "libs/tiled/tile_sets.hpp"

#include "libs/tiled/objects.hpp"

namespace holm::tiled {
namespace {

constexpr int kMaxPixels = 16384;
constexpr std::size_t kMaxShapes = 64;

std::uint32_t pixels(const Element& element, std::string_view key, int least = 0) {
  return element.integer(key, least, kMaxPixels);
}

Tile read_tile(const Element& element, Files& files) {
  Tile tile{.kind = std::string(element.kind()),
            .properties = read_properties(element),
            .image = files.image_of(element)};
  tile.region = {pixels(element, "x"), pixels(element, "y"),
                 element.has("width") ? pixels(element, "width", 1) : tile.image.size[0],
                 element.has("height") ? pixels(element, "height", 1) : tile.image.size[1]};
  for (const Element& frame : element.children) {
    if (frame.name != "animation") continue;
    tile.frames.push_back({static_cast<std::uint32_t>(frame.integer("tileid", 0, kTileNumber)),
                           static_cast<std::uint32_t>(frame.integer("duration", 0, INT32_MAX))});
  }
  if (const Element* shapes = element.child("objectgroup")) {
    for (const Element& shape : shapes->children) {
      if (shape.name == "objects") tile.shapes.push_back(read_object(shape));
    }
    if (tile.shapes.size() > kMaxShapes) shapes->refuse("a tile has more than 64 collision shapes");
  }
  return tile;
}

/// As in Tiled, the image says how many tiles there are, and not the file's own count.
void cut_image(const Element& element, TileSet& set) {
  set.tile_size = {pixels(element, "tilewidth", 1), pixels(element, "tileheight", 1)};
  set.margin = pixels(element, "margin");
  set.spacing = pixels(element, "spacing");
  const auto fitting = [&](int axis) {
    const std::uint32_t room = set.image.size[axis] + set.spacing;
    return room < set.margin ? 0 : (room - set.margin) / (set.tile_size[axis] + set.spacing);
  };
  set.columns = fitting(0);
  set.count = set.columns * fitting(1);
}

}  // namespace

TileSet read_tile_set(const Element& entry, Files& files) {
  TileSet set;
  if (entry.has("source")) set.source = asset_in(entry, "source");
  const Element& element = entry.has("source") ? files.read(set.source, "tileset", &entry) : entry;

  set.image = files.image_of(element);
  if (!set.image.name.empty()) cut_image(element, set);
  if (const Element* offset = element.child("tileoffset")) set.offset = offset->point("x", "y");
  const std::size_t alignment =
      element.choice("objectalignment", {"unspecified", "topleft", "top", "topright", "left",
                                         "center", "right", "bottomleft", "bottom", "bottomright"});
  if (alignment > 0) {
    const auto [row, column] = std::div(static_cast<int>(alignment) - 1, 3);
    set.alignment = {column / 2.0, row / 2.0};
  }
  set.fits_grid = element.choice("tilerendersize", {"tile", "grid"}) == 1;
  set.keeps_aspect = element.choice("fillmode", {"stretch", "preserve-aspect-fit"}) == 1;
  const Element* grid = element.child("grid");
  if (grid != nullptr && grid->text("orientation") == "isometric") {
    set.isometric_grid = {1.0 * pixels(*grid, "width", 1), 1.0 * pixels(*grid, "height", 1)};
  }
  for (const Element& tile : element.children) {
    if (tile.name == "tiles")
      set.tiles[tile.integer("id", 0, kTileNumber)] = read_tile(tile, files);
  }
  return set;
}

}  // namespace holm::tiled
