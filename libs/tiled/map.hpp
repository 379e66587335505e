// A map from Tiled, with its tile sets and templates resolved. Lengths are in pixels, with Y down.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace holm::tiled {

using Point = std::array<double, 2>;
using Color = std::array<float, 4>;  ///< sRGB, with alpha last.

/// The bits above these flip and turn a tile.
inline constexpr std::uint32_t kTileNumber = (1U << 28) - 1;
inline constexpr int kChunkSide = 32;
inline constexpr int kMaxChunks = 32'768;
inline constexpr int kFarthestCell = 1'000'000;

/// The members of a class follow it, as "class.member". A file is the name of an asset.
struct Property {
  std::string name;
  std::string type;
  std::string value;
  std::string place;  ///< "file:line".
};
using Properties = std::vector<Property>;

struct Image {
  std::string name;  ///< Of an asset, or empty.
  std::array<std::uint32_t, 2> size{};
  Color transparent{};
};

struct Object {
  enum class Shape : std::uint8_t { kRectangle, kEllipse, kPoint, kPolygon, kPolyline, kText };

  std::uint32_t id = 0;
  std::string name;
  std::string kind;  ///< Its class.
  Shape shape = Shape::kRectangle;
  std::uint32_t tile = 0;
  Point position{};
  Point size{};
  double rotation = 0;  ///< Clockwise, in degrees.
  bool is_visible = true;
  std::vector<Point> points;
  std::string text;
  Color text_color{0, 0, 0, 1};
  double text_size = 16;
  bool is_bold = false;
  Properties properties;  ///< With those of its template and its tile.
  std::string place;
};

struct Tile {
  std::string kind;
  Properties properties;
  Image image;                            ///< In a collection of images.
  std::array<std::uint32_t, 4> region{};  ///< Of that image: left, top, width and height.
  std::vector<std::array<std::uint32_t, 2>> frames;  ///< A tile of the set, and milliseconds.
  std::vector<Object> shapes;
};

struct TileSet {
  std::uint32_t first = 1;
  std::string source;  ///< Its file, if it has its own.
  Image image;         ///< A collection has none.
  std::array<std::uint32_t, 2> tile_size{};
  std::uint32_t margin = 0;
  std::uint32_t spacing = 0;
  std::uint32_t columns = 0;
  std::uint32_t count = 0;  ///< Of the tiles in `image`.
  Point offset{};
  std::optional<Point> alignment;  ///< Of its objects, as fractions from the left and the top.
  bool fits_grid = false;
  bool keeps_aspect = false;
  std::optional<Point> isometric_grid;  ///< The cell on which collision shapes were drawn.
  std::map<std::uint32_t, Tile> tiles;  ///< Those that have anything of their own.

  [[nodiscard]] const Tile* find(std::uint32_t id) const;
  /// The left, top, width and height of a tile in its image, unless the set lacks it.
  [[nodiscard]] std::optional<std::array<std::uint32_t, 4>> region_of(std::uint32_t id) const;
};

/// By row and column of chunks. Each has its cells by rows.
using Chunks = std::map<std::array<std::int32_t, 2>, std::vector<std::uint32_t>>;

/// What its groups give it is already applied.
struct Layer {
  enum class Kind : std::uint8_t { kTiles, kObjects, kImage };

  Kind kind = Kind::kTiles;
  std::uint32_t id = 0;
  std::string name;
  Point offset{};
  Point parallax{1, 1};
  Color color{1, 1, 1, 1};
  bool is_visible = true;
  Properties properties;

  Chunks chunks;
  std::vector<Object> objects;
  bool is_top_down = true;
  Image image;
  std::array<bool, 2> repeat{};
};

struct Map {
  enum class Orientation : std::uint8_t { kOrthogonal, kIsometric, kStaggered, kHexagonal };

  Orientation orientation = Orientation::kOrthogonal;
  int columns = 0;
  int rows = 0;
  bool is_infinite = false;
  std::array<int, 2> cell_size{};
  int hexagon_side = 0;
  bool staggers_columns = false;
  bool staggers_even = false;
  bool from_right = false;
  bool from_bottom = false;
  Point parallax_origin{};
  Properties properties;
  std::vector<TileSet> tile_sets;  ///< In order of `first`.
  std::vector<Layer> layers;       ///< From the back.

  std::uint64_t digest = 0;  ///< Of all that was read.
  /// Faults that leave the map usable, as "file:line: cause; suggestion".
  std::vector<std::string> warnings;

  /// The one whose numbers a tile is among, or null.
  [[nodiscard]] const TileSet* set_of(std::uint32_t tile) const;
  [[nodiscard]] bool has_tile(std::uint32_t tile) const;
};

const Property* find(const Properties& properties, const std::string& name);
/// From "#rrggbb" or "#aarrggbb". The "#" may be left out.
std::optional<Color> parse_color(std::string_view text);

}  // namespace holm::tiled
