#include "libs/tiled/reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>

#include "libs/text/wording.hpp"
#include "libs/tiled/cells.hpp"
#include "libs/tiled/objects.hpp"
#include "libs/tiled/tile_sets.hpp"

namespace holm::tiled {
namespace {

constexpr std::size_t kMaxLayers = 1000;
constexpr std::size_t kMaxTileSets = 1000;
constexpr std::size_t kMaxObjects = 65'536;
/// Templates and tiles hand these on to any number of objects, so a file's size does not bound
/// them.
constexpr std::size_t kMaxObjectBytes = 64 << 20;

std::size_t bytes_of(const Object& object) {
  std::size_t bytes = object.name.size() + object.kind.size() + object.text.size() +
                      object.points.size() * sizeof(Point);
  for (const Property& each : object.properties) {
    bytes += sizeof(Property) + each.name.size() + each.value.size();
  }
  return bytes;
}

class MapReader {
 public:
  MapReader(const FindAsset& find_asset, Map& map) : map_(map), files_(find_asset, map) {}

  void read(const std::string& name) {
    const Element& root = files_.read(name, "map", nullptr);
    read_grid(root);
    map_.parallax_origin = root.point("parallaxoriginx", "parallaxoriginy");
    map_.properties = read_properties(root);
    for (const Element& entry : root.children) {
      if (entry.name == "tilesets") add_tile_set(entry, entry.integer("firstgid", 1, kTileNumber));
    }
    read_layers(root, {});
    number_objects();
  }

 private:
  void read_grid(const Element& root) {
    map_.orientation = static_cast<Map::Orientation>(
        root.choice("orientation", {"orthogonal", "isometric", "staggered", "hexagonal"}));
    map_.is_infinite = root.flag("infinite");
    const auto within = [&](std::string_view key, int least, int most) {
      return static_cast<int>(root.integer(key, least, most));
    };
    map_.columns = within("width", 0, kFarthestCell);
    map_.rows = within("height", 0, kFarthestCell);
    const bool is_staggered = map_.orientation >= Map::Orientation::kStaggered;
    map_.cell_size = {within("tilewidth", is_staggered ? 2 : 1, 16384),
                      within("tileheight", is_staggered ? 2 : 1, 16384)};
    if (map_.orientation == Map::Orientation::kHexagonal) {
      map_.hexagon_side = within("hexsidelength", 0, 16384);
    }
    map_.staggers_columns = root.choice("staggeraxis", {"y", "x"}) == 1;
    map_.staggers_even = root.choice("staggerindex", {"odd", "even"}) == 1;
    if (map_.orientation != Map::Orientation::kOrthogonal) return;
    const std::size_t order =
        root.choice("renderorder", {"right-down", "right-up", "left-down", "left-up"});
    map_.from_right = order >= 2;
    map_.from_bottom = order % 2 == 1;
  }

  void add_tile_set(const Element& entry, std::uint32_t first) {
    if (map_.tile_sets.size() == kMaxTileSets) entry.refuse("it has more than 1,000 tile sets");
    TileSet set = read_tile_set(entry, files_);
    set.first = first;
    map_.tile_sets.insert(std::ranges::upper_bound(map_.tile_sets, first, {}, &TileSet::first),
                          std::move(set));
  }

  void read_layers(const Element& parent, const Layer& group) {
    for (const Element& element : parent.children) {
      if (element.name != "layers") continue;
      if (++layer_count_ > kMaxLayers) element.refuse("it has more than 1,000 layers");
      Layer layer = within_group(element, group);
      const std::size_t type =
          element.choice("type", {"tilelayer", "objectgroup", "imagelayer", "group"});
      if (type == 3) {
        read_layers(element, layer);
        continue;
      }
      layer.kind = static_cast<Layer::Kind>(type);
      if (layer.kind == Layer::Kind::kTiles) read_tiles(element, layer);
      if (layer.kind == Layer::Kind::kObjects) read_objects(element, layer);
      layer.image = files_.image_of(element);
      layer.repeat = {element.flag("repeatx"), element.flag("repeaty")};
      map_.layers.push_back(std::move(layer));
    }
  }

  static Layer within_group(const Element& element, Layer layer) {
    layer.id = element.integer("id", 0, INT32_MAX);
    layer.name = element.text("name");
    const Point offset = element.point("offsetx", "offsety");
    const Point parallax = element.point("parallaxx", "parallaxy", {1, 1});
    for (const int axis : {0, 1}) {
      layer.offset[axis] += offset[axis];
      layer.parallax[axis] *= parallax[axis];
    }
    Color tint = element.color("tintcolor", {1, 1, 1, 1});
    tint[3] *= static_cast<float>(std::clamp(element.number("opacity", 1), 0.0, 1.0));
    std::ranges::transform(layer.color, tint, layer.color.begin(), std::multiplies());
    layer.is_visible &= element.flag("visible", true);
    layer.properties = read_properties(element, std::move(layer.properties));
    return layer;
  }

  /// Tiled keeps such tiles, as after a sheet has shrunk, so they do not refuse the map.
  bool check_tile(const Element& user, std::uint32_t tile) {
    if (map_.has_tile(tile)) return true;
    map_.warnings.push_back(absl::StrCat(user.place(), ": no tile set has the tile ",
                                         tile & kTileNumber, "; erase it in Tiled"));
    return false;
  }

  void read_tiles(const Element& element, Layer& layer) {
    layer.chunks = cells_.read(element);
    std::uint32_t checked = 0;
    for (const auto& [place, tiles] : layer.chunks) {
      for (const std::uint32_t tile : tiles) {
        if ((tile & kTileNumber) == 0 || tile == checked) continue;
        if (!check_tile(element, tile)) return;
        checked = tile;
      }
    }
  }

  void read_objects(const Element& group, Layer& layer) {
    layer.is_top_down = group.choice("draworder", {"topdown", "index"}) == 0;
    for (const Element& element : group.children) {
      if (element.name != "objects") continue;
      if (++object_count_ > kMaxObjects) element.refuse("it has more than 65,536 objects");
      Object object =
          read_object(element, element.has("template") ? template_of(element) : Object());
      if (object.tile != 0 && !check_tile(element, object.tile)) object.tile = 0;
      if (object.tile != 0) inherit_from_tile(object);
      object_bytes_ += bytes_of(object);
      if (object_bytes_ > kMaxObjectBytes) {
        element.refuse("its objects have more than 64 MiB of properties and points; split the map");
      }
      layer.objects.push_back(std::move(object));
    }
  }

  void inherit_from_tile(Object& object) const {
    const TileSet& set = *map_.set_of(object.tile);
    const std::uint32_t id = (object.tile & kTileNumber) - set.first;
    const auto region = set.region_of(id).value_or(std::array<std::uint32_t, 4>{});
    if (object.size[0] == 0) object.size[0] = region[2];
    if (object.size[1] == 0) object.size[1] = region[3];
    if (const Tile* tile = set.find(id)) {
      if (object.kind.empty()) object.kind = tile->kind;
      object.properties = merged(tile->properties, object.properties);
    }
  }

  const Object& template_of(const Element& user) {
    const std::string asset = asset_in(user, "template");
    if (const auto known = templates_.find(asset); known != templates_.end()) return known->second;
    const Element& root = files_.read(asset, "template", &user);
    const Element* element = root.child("object");
    if (element == nullptr) root.refuse("the template has no object");
    Object object = read_object(*element);
    if (object.tile != 0) {
      const Element* entry = root.child("tileset");
      if (entry == nullptr) element->refuse("the template has a tile, and no tile set");
      object.tile += first_in_map(*entry) - entry->integer("firstgid", 1, kTileNumber);
    }
    return templates_[asset] = std::move(object);
  }

  /// A template numbers its tiles by itself, and the map need not have its tile set.
  std::uint32_t first_in_map(const Element& entry) {
    const auto known =
        std::ranges::find(map_.tile_sets, asset_in(entry, "source"), &TileSet::source);
    if (known != map_.tile_sets.end()) return known->first;
    std::uint32_t first = 1;
    if (!map_.tile_sets.empty()) {
      const TileSet& last = map_.tile_sets.back();
      first = last.first +
              std::max(last.count, last.tiles.empty() ? 1 : last.tiles.rbegin()->first + 1);
    }
    add_tile_set(entry, first);
    return first;
  }

  /// Files that Tiled did not write may have objects with no ids, or with the same.
  void number_objects() {
    std::set<std::uint32_t> taken{0};
    std::uint32_t spare = 1U << 31;
    for (Layer& layer : map_.layers) {
      for (Object& object : layer.objects) {
        if (!taken.insert(object.id).second) object.id = spare++;
      }
    }
  }

  Map& map_;
  Files files_;
  CellReader cells_;
  std::map<std::string, Object> templates_;
  std::size_t layer_count_ = 0;
  std::size_t object_count_ = 0;
  std::size_t object_bytes_ = 0;
};

}  // namespace

bool is_map(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  return lower.ends_with(".tmx") || lower.ends_with(".tmj");
}

Map read_map(const std::string& name, const FindAsset& find_asset) {
  Map map;
  MapReader(find_asset, map).read(name);
  return map;
}

}  // namespace holm::tiled
