// The quads of one view, as they are gathered.
#pragma once

#include "frame/blended.hpp"
#include "quads/atlas.hpp"
#include "quads/quad.hpp"

struct QuadList {
  Frame& frame;
  const View& view;
  Atlas& atlas;
  Fonts& fonts;

  std::vector<Quad>& quads;
  /// Only in the world: what is sorted, and where the quads of each end.
  std::vector<BlendedItem> items = {};
  std::vector<std::uint32_t> ends = {};

  /// For the atlas's way of blending.
  [[nodiscard]] glm::vec4 premultiplied(const Rgba& color) const;
  /// An entity's X-Y plane, or one that faces the camera. Its unit is the entity's scale.
  [[nodiscard]] QuadPlane plane_at(const transform::Pose& pose, bool faces_camera) const;
  /// Null if the entity has none.
  [[nodiscard]] const WorldParallax* parallax_of(holm::Entity entity) const;
  /// Where this view sees a sprite or a tile layer, between ticks and with its parallax.
  template <class Component>
  [[nodiscard]] transform::Pose pose_of(const Interpolated<Component>& drawn) const {
    transform::Pose pose = interpolate_pose(drawn.from, drawn.to, frame.scene);
    if (const WorldParallax* parallax = parallax_of(drawn.entity)) {
      pose.position +=
          glm::vec3((glm::vec2(view.eye) - parallax->origin) * (1.0F - parallax->factor), 0);
    }
    return pose;
  }
  /// Makes one item of the quads since the last.
  BlendedItem& end_item(std::int32_t layer, glm::vec3 position, float radius);
};

void add_sprites(QuadList& list);
void add_tile_layers(QuadList& list);
void add_texts(QuadList& list);
/// These two are drawn over the scene, in the order of their quads.
void add_lines(QuadList& list);
void add_overlay(QuadList& list);
