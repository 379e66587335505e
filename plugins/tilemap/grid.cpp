#include "grid.hpp"

#include <limits>

namespace {

void stagger(const tiled::Map& map, Grid& grid) {
  // Every other line of cells is shifted along `along`, and the lines interlock along `across`.
  const int across = map.staggers_columns ? 0 : 1;
  const int along = 1 - across;
  const glm::ivec2 cell(map.cell_size[0] & ~1, map.cell_size[1] & ~1);
  const int tip = (cell[across] - map.hexagon_side) / 2;
  glm::dvec2 step = cell;
  step[across] = std::max(tip + map.hexagon_side, 1);
  glm::dvec2 shift(0);
  shift[along] = cell[along] / 2.0;

  grid.layout.cell_size = pair_of(cell);
  grid.layout.column_step = pair_of({step.x, 0});
  grid.layout.row_step = pair_of({0, step.y});
  (map.staggers_columns ? grid.layout.odd_column_shift : grid.layout.odd_row_shift) =
      pair_of(map.staggers_even ? 0.0 - shift : shift);
  if (map.staggers_even) grid.first_cell = shift;

  const glm::dvec2 count(map.columns, map.rows);
  grid.size = count * step + (count[across] > 1 ? shift : glm::dvec2(0));
  grid.size[across] += tip;
}

}  // namespace

glm::dmat2 isometric_axes(glm::dvec2 cell_size) {
  const double half_width = cell_size.x / cell_size.y / 2;
  return {half_width, 0.5, -half_width, 0.5};
}

Grid::Grid(const tiled::Map& map) {
  using Orientation = tiled::Map::Orientation;
  const glm::dvec2 cell = tiles::vec(map.cell_size);
  layout.cell_size = pair_of(cell);
  layout.from_right = map.from_right;
  layout.from_bottom = map.from_bottom;
  layout.hexagonal = map.orientation == Orientation::kHexagonal;
  if (map.orientation == Orientation::kOrthogonal) {
    layout.column_step = pair_of({cell.x, 0});
    layout.row_step = pair_of({0, cell.y});
    size = cell * glm::dvec2(map.columns, map.rows);
  } else if (map.orientation == Orientation::kIsometric) {
    layout.column_step = pair_of(cell / 2.0);
    layout.row_step = pair_of({-cell.x / 2, cell.y / 2});
    size = cell / 2.0 * (1.0 * map.columns + map.rows);
    origin.x = std::floor(map.rows * cell.x / 2);
    first_cell.x = origin.x - std::floor(cell.x / 2);
    axes = isometric_axes(cell);
  } else {
    stagger(map, *this);
  }
}

glm::ivec2 cell_at(const TileLayer& layer, glm::dvec2 point) {
  const glm::dvec2 size = tiles::vec(layer.cell_size);
  const glm::dmat2 steps(tiles::vec(layer.column_step), tiles::vec(layer.row_step));
  const glm::dvec2 from_centre = point - size / 2.0;
  const glm::ivec2 near(glm::clamp(glm::floor(glm::inverse(steps) * from_centre + 0.5), -1e9, 1e9));
  const bool shifts_columns = layer.odd_column_shift != Pair{};
  if (!shifts_columns && layer.odd_row_shift == Pair{}) return near;

  // A cell is a hexagon, whose sides are of no length if it is a diamond. Distances are measured so
  // that its whole outline is at 1.
  const int across = shifts_columns ? 0 : 1;
  const double tip = size[across] - steps[across][across];
  glm::ivec2 best = near;
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 9; ++i) {
    const glm::ivec2 cell = near + glm::ivec2(i % 3, i / 3) - 1;
    const glm::dvec2 away = glm::abs(from_centre - tiles::cell_corner(layer, cell.x, cell.y));
    const double sideways = away[1 - across] / (size[1 - across] / 2);
    const double distance =
        std::max(sideways, (away[across] + tip * sideways) / (size[across] / 2));
    if (distance < least) {
      least = distance;
      best = cell;
    }
  }
  return best;
}
