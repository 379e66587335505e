// Where Tiled puts a map's cells and objects, in pixels from the map's top left corner.
#pragma once

#include "conversions.hpp"

struct Grid {
  explicit Grid(const tiled::Map& map);

  /// From the coordinates that objects have, which follow the axes of an isometric map.
  [[nodiscard]] glm::dvec2 project(glm::dvec2 point) const { return origin + axes * point; }

  TileLayer layout;  ///< With the fields that all its layers share.
  glm::dvec2 first_cell{0};
  glm::dvec2 size{0};
  glm::dvec2 origin{0};
  glm::dmat2 axes{1};
};

/// What turns the coordinates of objects on an isometric grid into pixels.
glm::dmat2 isometric_axes(glm::dvec2 cell_size);

/// The column and the row at a point, which is in pixels from the layer's entity.
glm::ivec2 cell_at(const TileLayer& layer, glm::dvec2 point);
