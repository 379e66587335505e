#include <algorithm>
#include <unordered_map>

#include "quads/quad_list.hpp"

namespace {

/// With more of a layer in sight, its tiles are a few pixels each, and only some are drawn.
constexpr int kMaxTilesInSight = 1 << 18;

/// What a tile's number shows.
struct TileImage {
  QuadSource source;
  glm::dvec2 size;
  glm::dvec2 offset;
  bool fills_cell;  ///< With nothing see-through.
};

struct VisibleTile {
  glm::dvec2 corner;  ///< Of its cell.
  std::uint32_t tile;
};

/// One layer in one view. Points are in the layer's pixels.
class TileQuads {
 public:
  TileQuads(QuadList& list, const DrawnTileLayer& drawn)
      : list_(list),
        drawn_(drawn),
        layer_(drawn.placed.component),
        pose_(list.pose_of(drawn.placed)) {
    pose_.scale /= layer_.pixels_per_unit;
    plane_ = list.plane_at(pose_, false);
  }

  void add() {
    const glm::dvec2 reach = drawn_.set->reach + glm::abs(tiles::vec(layer_.cell_size)) +
                             glm::abs(tiles::vec(layer_.odd_column_shift)) +
                             glm::abs(tiles::vec(layer_.odd_row_shift));
    const auto seen = plane_.visible_part({glm::dvec2(-1e9), glm::dvec2(1e9)});
    if (!seen) return;
    seen_ = *seen;
    near_ = {seen->least - reach, seen->most + reach};
    if (!find_cell_range()) return;

    const glm::vec4 color = list_.premultiplied(layer_.color);
    for (const VisibleTile& each : visible_tiles()) {
      const TileImage* image = image_of(each.tile & tiles::kNumber);
      if (image == nullptr || !add_quad(each, *image, color) || !layer_.sort_by_y) continue;
      const glm::vec3 foot =
          in_world(each.corner + tiles::vec(layer_.cell_size) * glm::dvec2(0.5, 1));
      list_.end_item(layer_.layer, foot, length_in_world(reach)).height = foot.y;
    }
    if (layer_.sort_by_y) return;
    const glm::dvec2 size = seen_.most - seen_.least;
    BlendedItem& item = list_.end_item(layer_.layer, pose_.position, 0);
    item.sphere = {in_world((seen_.least + seen_.most) / 2.0), length_in_world(size) / 2};
    item.covers_view = color.a == 1 && is_rectangular() && plane_.faces_camera() &&
                       filled_area_ >= size.x * size.y * (1 - 1e-9);
  }

 private:
  [[nodiscard]] glm::vec3 in_world(glm::dvec2 point) const {
    return pose_.position + pose_.rotation * (pose_.scale * glm::vec3(point.x, -point.y, 0));
  }
  [[nodiscard]] float length_in_world(glm::dvec2 size) const {
    return glm::length(glm::vec2(size) * glm::vec2(pose_.scale));
  }

  [[nodiscard]] bool is_rectangular() const {
    using Pair = std::array<float, 2>;
    return layer_.column_step == Pair{layer_.cell_size[0], 0} &&
           layer_.row_step == Pair{0, layer_.cell_size[1]} && layer_.odd_column_shift == Pair{} &&
           layer_.odd_row_shift == Pair{} && !layer_.hexagonal;
  }

  bool find_cell_range() {
    const glm::dmat2 to_cells =
        glm::inverse(glm::dmat2(tiles::vec(layer_.column_step), tiles::vec(layer_.row_step)));
    const glm::dvec2 middle = to_cells * (near_.least + near_.most) / 2.0;
    const glm::dvec2 half =
        glm::dmat2(glm::abs(to_cells[0]), glm::abs(to_cells[1])) * (near_.most - near_.least) / 2.0;
    if (!std::isfinite(middle.x + middle.y + half.x + half.y)) return false;
    first_ = glm::clamp(glm::floor(middle - half), -1e9, 1e9);
    last_ = glm::clamp(glm::ceil(middle + half), -1e9, 1e9);
    return true;
  }

  /// Those that may be in sight, by rows.
  [[nodiscard]] std::vector<const TileGrid::value_type*> visible_chunks() const {
    const TileGrid& grid = *drawn_.grid;
    const glm::ivec2 first = first_ >> tiles::kChunkShift;
    const glm::ivec2 last = last_ >> tiles::kChunkShift;
    std::vector<const TileGrid::value_type*> chunks;
    for (auto next = grid.lower_bound({first.y, first.x});
         next != grid.end() && next->first.first <= last.y;) {
      const auto [row, column] = next->first;
      if (column < first.x || column > last.x) {
        next = grid.lower_bound({column < first.x ? row : row + 1, first.x});
      } else {
        chunks.push_back(&*next++);
      }
    }
    return chunks;
  }

  /// In the order of drawing.
  std::vector<VisibleTile> visible_tiles() {
    const auto chunks = visible_chunks();
    std::size_t count = 0;
    for (const auto* chunk : chunks) count += chunk->second->count;
    for (; count > kMaxTilesInSight && step_ < tiles::kChunkSide; count /= 4) step_ *= 2;

    std::vector<VisibleTile> found;
    for (auto begin = chunks.begin(); begin != chunks.end();) {
      const int chunk_row = (*begin)->first.first;
      const auto end = std::find_if(
          begin, chunks.end(), [&](const auto* each) { return each->first.first != chunk_row; });
      for (int row = chunk_row * tiles::kChunkSide; row < (chunk_row + 1) * tiles::kChunkSide;
           row += step_) {
        if (row + step_ <= first_.y || row > last_.y) continue;
        for (const auto* chunk : std::span(begin, end)) add_row(*chunk, row, found);
      }
      begin = end;
    }
    const auto key = [&](const VisibleTile& each) {
      return std::pair(layer_.from_bottom ? -each.corner.y : each.corner.y,
                       layer_.from_right ? -each.corner.x : each.corner.x);
    };
    if (!std::ranges::is_sorted(found, {}, key)) std::ranges::sort(found, {}, key);
    return found;
  }

  void add_row(const TileGrid::value_type& chunk, int row, std::vector<VisibleTile>& found) const {
    const int left = chunk.first.second * tiles::kChunkSide;
    for (int column = left; column < left + tiles::kChunkSide && column <= last_.x;
         column += step_) {
      const std::uint32_t tile = chunk.second->tiles[tiles::index_in_chunk(column, row)];
      if (tile != 0 && column + step_ > first_.x)
        found.push_back({tiles::cell_corner(layer_, column, row), tile});
    }
  }

  /// Null for a number that no sheet has.
  const TileImage* image_of(std::uint32_t number) {
    const auto [known, is_new] = images_.try_emplace(number);
    if (is_new) known->second = find_image(drawn_.set->shown(number));
    return known->second ? &*known->second : nullptr;
  }

  [[nodiscard]] std::optional<TileImage> find_image(std::uint32_t number) const {
    const auto* found = drawn_.set->sheet_of(number);
    if (found == nullptr) return std::nullopt;
    const auto& [sheet, name] = *found;
    const AtlasImage& image = list_.atlas.image(list_.frame, name, sheet.color_key);
    const glm::dvec2 size = tiles::vec(sheet.tile_size);
    const std::uint32_t columns = std::max(sheet.columns, 1U);
    const glm::uvec2 place((number - sheet.first) % columns, (number - sheet.first) / columns);
    const glm::dvec2 corner =
        tiles::vec(sheet.corner) + glm::dvec2(place) * (size + 1.0 * sheet.spacing);
    const glm::vec2 scale = image.cell.size / image.pixels;
    const glm::vec4 region = image.is_broken
                                 ? glm::vec4(0, 0, image.cell.size)
                                 : glm::vec4(corner, corner + size) * glm::vec4(scale, scale);
    TileImage tile{{image.cell, region, layer_.pixelated},
                   drawn_size_of(sheet),
                   tiles::vec(sheet.offset),
                   false};
    tile.fills_cell =
        tile.size == tiles::vec(layer_.cell_size) && tile.offset == glm::dvec2(0) &&
        image.opacity.covers(tile.source.bounds - glm::vec4(image.cell.corner, image.cell.corner));
    return tile;
  }

  /// Says whether it is in sight.
  bool add_quad(const VisibleTile& each, const TileImage& image, glm::vec4 color) {
    const tiles::Placement placed =
        tiles::place(each.tile, layer_.hexagonal, image.size, image.offset);
    const double scale = step_;
    const glm::dvec2 centre =
        each.corner + (placed.centre + glm::dvec2(0, layer_.cell_size[1])) * scale;
    const glm::dvec2 across = placed.axes[0] * (image.size.x / 2 * scale);
    const glm::dvec2 down = placed.axes[1] * (image.size.y / 2 * scale);
    const glm::dvec2 half = glm::abs(across) + glm::abs(down);
    if (glm::any(glm::lessThan(centre + half, seen_.least)) ||
        glm::any(glm::greaterThan(centre - half, seen_.most))) {
      return false;
    }
    if (image.fills_cell && (image.size.x == image.size.y || (each.tile & tiles::kDiagonal) == 0)) {
      const glm::dvec2 inside =
          glm::min(centre + half, seen_.most) - glm::max(centre - half, seen_.least);
      filled_area_ += inside.x * inside.y;
    }
    list_.quads.push_back({{plane_.at(centre - across - down), plane_.at(centre + across - down),
                            plane_.at(centre - across + down), plane_.at(centre + across + down)},
                           image.source,
                           color});
    return true;
  }

  QuadList& list_;
  const DrawnTileLayer& drawn_;
  const TileLayer& layer_;
  transform::Pose pose_;
  QuadPlane plane_{};
  QuadPlane::Box seen_{};
  QuadPlane::Box near_{};  ///< Around the cells whose tiles may reach into sight.
  glm::ivec2 first_{0};    ///< The columns and rows of those.
  glm::ivec2 last_{0};
  int step_ = 1;
  double filled_area_ = 0;  ///< Of `seen_`, by tiles that fill their cells.
  std::unordered_map<std::uint32_t, std::optional<TileImage>> images_;
};

}  // namespace

void add_tile_layers(QuadList& list) {
  for (const DrawnTileLayer& layer : list.frame.scene.tile_layers) TileQuads(list, layer).add();
}
