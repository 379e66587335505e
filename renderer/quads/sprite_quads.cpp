#include <algorithm>

#include "quads/quad_list.hpp"

namespace {

constexpr double kMaxRepeats = 256;  // On each axis.

/// Left, top, right and bottom, in the file's pixels. A fraction such as 0.333 means a whole one.
glm::vec4 pixel_region(const Sprite& sprite, const AtlasImage& image) {
  const auto [left, top, width, height] = sprite.region;
  const glm::vec4 part = glm::clamp(glm::vec4(left, top, left + width, top + height), 0.0F, 1.0F);
  const glm::vec4 exact = part * glm::vec4(image.pixels, image.pixels);
  const glm::vec4 whole = glm::round(exact);
  return glm::mix(exact, whole, glm::lessThan(glm::abs(exact - whole), glm::vec4(0.05F)));
}

glm::vec2 size_in_units(const Sprite& sprite, glm::vec4 region) {
  const bool has_pixels = sprite.pixels_per_unit > 0;
  const glm::vec2 natural =
      has_pixels ? glm::abs(glm::vec2(region.z - region.x, region.w - region.y)) : glm::vec2(1);
  const glm::vec2 given(sprite.size[0], sprite.size[1]);
  return glm::mix(given, natural, glm::equal(given, glm::vec2(0))) /
         (has_pixels ? sprite.pixels_per_unit : 1);
}

/// The plane's unit is the sprite, whose first copy is at its origin.
void add_copies(QuadList& list, const QuadPlane& plane, glm::bvec2 repeats, Quad quad) {
  const glm::dvec2 reach = glm::dvec2(repeats) * 1e6;
  const auto seen = plane.visible_part({-reach, reach + 1.0});
  if (!seen) return;
  const glm::dvec2 middle = (seen->least + seen->most) / 2.0;
  const glm::ivec2 first = glm::floor(glm::max(seen->least, middle - kMaxRepeats / 2));
  const glm::ivec2 end = glm::ceil(glm::min(seen->most, middle + kMaxRepeats / 2));
  for (int y = repeats.y ? first.y : 0; y < (repeats.y ? end.y : 1); ++y) {
    for (int x = repeats.x ? first.x : 0; x < (repeats.x ? end.x : 1); ++x) {
      quad.corners = plane.corners({x, y}, {1, 1});
      list.quads.push_back(quad);
    }
  }
}

/// Likewise.
bool fills_view(const QuadPlane& plane, glm::bvec2 repeats) {
  const auto seen = plane.visible_part({glm::dvec2(-1e6), glm::dvec2(1e6)});
  if (!seen || !plane.faces_camera()) return false;
  const auto fills = [&](int axis) {
    return repeats[axis] ? seen->most[axis] - seen->least[axis] < kMaxRepeats
                         : seen->least[axis] > -1e-6 && seen->most[axis] < 1 + 1e-6;
  };
  return fills(0) && fills(1);
}

class SpriteQuads {
 public:
  explicit SpriteQuads(QuadList& list) : list_(list), images_(list.frame.scene.strings.size()) {}

  void add(const Interpolated<Sprite>& interpolated) {
    const Sprite& sprite = interpolated.component;
    const transform::Pose pose = list_.pose_of(interpolated);
    const WorldParallax* parallax = list_.parallax_of(interpolated.entity);
    const bool repeats = parallax != nullptr && glm::any(parallax->repeat);
    const glm::vec2 pivot(sprite.pivot[0], sprite.pivot[1]);

    // An image is loaded for a sprite that is out of sight only if its size depends on it.
    const bool needs_image =
        sprite.pixels_per_unit > 0 && (sprite.size[0] == 0 || sprite.size[1] == 0);
    const glm::vec2 size = size_in_units(
        sprite, needs_image ? pixel_region(sprite, image_of(interpolated)) : glm::vec4(0));
    const float radius = repeats ? list_.view.far
                                 : glm::length(glm::max(glm::abs(pivot), glm::abs(1.0F - pivot)) *
                                               size * glm::vec2(pose.scale));
    if (!repeats && !list_.view.is_in_frustum(pose.position, radius)) return;

    QuadPlane plane = list_.plane_at(pose, sprite.billboard);
    plane = {plane.at(-pivot * size), plane.across * double{size.x}, plane.down * double{size.y}};
    Quad quad{plane.corners({0, 0}, {1, 1}), source_of(interpolated),
              list_.premultiplied(sprite.color)};
    if (sprite.additive) quad.color.a = 0;
    repeats ? add_copies(list_, plane, parallax->repeat, quad) : list_.quads.push_back(quad);

    BlendedItem& item = list_.end_item(sprite.layer, pose.position, radius);
    if (sprite.sort_by_y) item.height = pose.position.y;
    item.order = sprite.order;
    const bool is_large = repeats || glm::length(glm::dvec2(plane.across)) >= plane.origin.w;
    item.covers_view = is_large && quad.color.a == 1 && image_of(interpolated).opacity.is_whole() &&
                       fills_view(plane, repeats ? parallax->repeat : glm::bvec2(false));
  }

 private:
  const AtlasImage& image_of(const Interpolated<Sprite>& sprite) {
    const std::string& name = list_.frame.scene.strings[sprite.string];
    const Rgba& key = sprite.component.color_key;
    if (key[3] > 0) return list_.atlas.image(list_.frame, name, key);
    const AtlasImage*& image = images_[sprite.string];
    if (image == nullptr) image = &list_.atlas.image(list_.frame, name);
    return *image;
  }

  QuadSource source_of(const Interpolated<Sprite>& interpolated) {
    const Sprite& sprite = interpolated.component;
    const AtlasImage& image = image_of(interpolated);
    const glm::vec2 scale = image.cell.size / image.pixels;
    glm::vec4 region = pixel_region(sprite, image) * glm::vec4(scale, scale);
    if (glm::any(glm::isnan(region))) region = glm::vec4(0);
    if (sprite.flip_x) std::swap(region.x, region.z);
    if (sprite.flip_y) std::swap(region.y, region.w);
    return {image.cell, region, sprite.pixelated};
  }

  QuadList& list_;
  std::vector<const AtlasImage*> images_;  ///< For each of the scene's strings.
};

}  // namespace

void add_sprites(QuadList& list) {
  SpriteQuads quads(list);
  for (const Interpolated<Sprite>& sprite : list.frame.scene.sprites) quads.add(sprite);
}
