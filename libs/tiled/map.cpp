#include "libs/tiled/map.hpp"

#include <algorithm>
#include <charconv>

namespace holm::tiled {

const Tile* TileSet::find(std::uint32_t id) const {
  const auto found = tiles.find(id);
  return found == tiles.end() ? nullptr : &found->second;
}

std::optional<std::array<std::uint32_t, 4>> TileSet::region_of(std::uint32_t id) const {
  if (id < count) {
    return std::array{margin + id % columns * (tile_size[0] + spacing),
                      margin + id / columns * (tile_size[1] + spacing), tile_size[0], tile_size[1]};
  }
  const Tile* tile = find(id);
  if (tile == nullptr || tile->image.name.empty()) return std::nullopt;
  return tile->region;
}

const TileSet* Map::set_of(std::uint32_t tile) const {
  const auto next = std::ranges::upper_bound(tile_sets, tile & kTileNumber, {}, &TileSet::first);
  return next == tile_sets.begin() ? nullptr : &*std::prev(next);
}

bool Map::has_tile(std::uint32_t tile) const {
  const TileSet* set = set_of(tile);
  return set != nullptr && set->region_of((tile & kTileNumber) - set->first);
}

const Property* find(const Properties& properties, const std::string& name) {
  const auto found = std::ranges::find(properties, name, &Property::name);
  return found == properties.end() ? nullptr : &*found;
}

std::optional<Color> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t bits = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), bits, 16).ptr;
  if ((text.size() != 6 && text.size() != 8) || end != text.data() + text.size()) return {};
  if (text.size() == 6) bits |= 0xFF000000;
  const auto part = [&](int shift) { return static_cast<float>(bits >> shift & 255) / 255; };
  return Color{part(16), part(8), part(0), part(24)};
}

}  // namespace holm::tiled
