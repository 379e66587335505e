// A rectangle of an image, and where it is in the picture.
#pragma once

#include <array>

#include "quads/atlas_pages.hpp"

/// What a quad shows of its cell.
struct QuadSource {
  /// `region` is the left, top, right and bottom in the cell's texels. It may be mirrored.
  QuadSource(const AtlasCell& cell, glm::vec4 region, bool pixelated);
  explicit QuadSource(const AtlasCell& cell) : QuadSource(cell, {0, 0, cell.size}, false) {}

  VkImageView view;
  glm::vec2 page_size;
  glm::vec4 bounds;  ///< The texels of the page that may be sampled.
  glm::vec4 texels;  ///< The region, from the corner of those.
  float last_level;  ///< That has a texel wholly within the bounds.
  bool is_pixelated;
};

struct Quad {
  /// In clip space: top left, top right, bottom left and bottom right.
  std::array<glm::vec4, 4> corners;
  QuadSource source;
  glm::vec4 color;        ///< Premultiplied.
  glm::vec3 rounding{0};  ///< The width, the height and the radius of its corners, in pixels.
};

/// A plane to draw on, in clip space: where its origin is, and how far one unit goes each way.
/// Equal points give equal corners, so quads that meet have no gap.
struct QuadPlane {
  glm::dvec4 origin;
  glm::dvec4 across;
  glm::dvec4 down;

  [[nodiscard]] glm::dvec4 at(glm::dvec2 point) const {
    return origin + across * point.x + down * point.y;
  }
  [[nodiscard]] std::array<glm::vec4, 4> corners(glm::dvec2 corner, glm::dvec2 size) const {
    const glm::dvec2 end = corner + size;
    return {at(corner), at({end.x, corner.y}), at({corner.x, end.y}), at(end)};
  }

  /// Whether all of it is equally far from the camera.
  [[nodiscard]] bool faces_camera() const {
    return across.z == 0 && across.w == 0 && down.z == 0 && down.w == 0;
  }

  struct Box {
    glm::dvec2 least;
    glm::dvec2 most;
  };
  /// The box around what is in sight of another, if any is.
  [[nodiscard]] std::optional<Box> visible_part(const Box& box) const;
};
