// Where an object's entity goes, and what it looks like from there.
#pragma once

#include "map_context.hpp"
#include "tile_sets.hpp"

/// A rectangle's, an ellipse's or a text's entity is at its centre. Any other is where Tiled says.
class PlacedObject {
 public:
  PlacedObject(const MapContext& context, const tiled::Layer& layer, const tiled::Object& object);

  [[nodiscard]] Transform transform() const;
  [[nodiscard]] MapObject description() const;
  /// These three are for an object that is a tile.
  [[nodiscard]] Sprite sprite() const;
  [[nodiscard]] AnimatedTile animation() const;
  [[nodiscard]] bool has_tile_shapes() const;
  /// Its convex pieces, in units and in its entity's space, with the settings of their colliders.
  [[nodiscard]] std::vector<std::pair<Outline, std::vector<Property>>> pieces() const;
  /// Changes whenever the file gives the entity something else. The order of objects is no part of
  /// it.
  [[nodiscard]] std::uint64_t digest() const;

  const MapContext& context;
  const tiled::Layer& layer;
  const tiled::Object& object;

 private:
  glm::dmat2 axes_;
  glm::dvec2 anchor_{0};  ///< From the object's position to its entity, before it is turned.
  std::optional<MapTile> tile_;
  glm::dvec2 tile_size_{0};
  glm::dvec2 tile_centre_{0};
};
