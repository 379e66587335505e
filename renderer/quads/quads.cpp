#include "quads/quads.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "text/glyph_pieces.hpp"

namespace {

constexpr float kScreenPoints = 720;
constexpr float kLinePixels = 2;

glm::vec4 premultiplied(const Rgba& color) {
  return glm::vec4(linear_color(color), 1) * std::clamp(color[3], 0.0F, 1.0F);
}

glm::vec4 texels_of(const Atlas::Cell& cell) { return {cell.corner, cell.corner + cell.size}; }

/// A plane to draw on: where its origin is, and how far one unit goes each way.
struct QuadPlane {
  glm::vec4 origin;
  glm::vec4 across;
  glm::vec4 down;

  [[nodiscard]] Quad quad(glm::vec2 corner, glm::vec2 size, glm::vec4 texels,
                          glm::vec4 color) const {
    return {origin + across * corner.x + down * corner.y,
            across * size.x,
            down * size.y,
            texels,
            color,
            glm::vec4(0)};
  }
};

class QuadBuilder {
 public:
  QuadBuilder(gpu::CommandContext& context, const Scene& scene, const View& view,
              Atlas& atlas, Fonts& fonts)
      : context_(context),
        scene_(scene),
        view_(view),
        atlas_(atlas),
        fonts_(fonts),
        cells_(scene.strings.size()) {}

  Quads world() && {
    for (const Interpolated<Sprite>& sprite : scene_.sprites) add(sprite);
    for (const Interpolated<Text>& text : scene_.texts) add(text);
    return {std::move(quads_), std::move(items_), std::move(ends_)};
  }

  Quads lines() && {
    for (const Line& line : scene_.lines) add(line);
    return {std::move(quads_)};
  }

  /// By layer, and then as they were sent.
  Quads overlay() && {
    std::vector<std::reference_wrapper<const OverlayItem>> items(scene_.overlay.begin(),
                                                                 scene_.overlay.end());
    std::ranges::stable_sort(items, {}, [](const OverlayItem& item) { return item.draw.layer; });
    for (const OverlayItem& item : items) add(item);
    return {std::move(quads_)};
  }

 private:
  [[nodiscard]] QuadPlane plane_at(const transform::Pose& pose, bool faces_camera) const {
    glm::vec3 right = pose.right();
    glm::vec3 up = pose.up();
    if (faces_camera) {
      const float roll = std::atan2(right.y, up.y);
      const glm::vec3 camera_right = glm::normalize(view_.right);
      const glm::vec3 camera_up = glm::normalize(view_.up);
      right = camera_right * std::cos(roll) + camera_up * std::sin(roll);
      up = camera_up * std::cos(roll) - camera_right * std::sin(roll);
    }
    return {{pose.position, 1}, {right * pose.scale.x, 0}, {-up * pose.scale.y, 0}};
  }

  /// Of the quads since the last.
  void add_item(std::int32_t layer, glm::vec3 position, float radius, bool is_text) {
    items_.push_back({nullptr, static_cast<std::uint32_t>(ends_.size()), layer,
                      view_.depth_of(position), {position, radius}, is_text});
    ends_.push_back(quads_.size());
  }

  void add(const Interpolated<Sprite>& interpolated) {
    const Sprite& sprite = interpolated.component;
    const transform::Pose pose = interpolate_pose(interpolated.from, interpolated.to, scene_);
    if (!view_.is_in_frustum(pose.position, glm::length(glm::vec2(pose.scale)) / 2)) return;
    std::optional<Atlas::Cell>& cell = cells_[interpolated.string];
    if (!cell) cell = atlas_.picture(context_, scene_.strings[interpolated.string]);
    const auto [left, top, width, height] = sprite.region;
    const glm::vec4 part = glm::clamp(glm::vec4(left, top, left + width, top + height), 0.0F, 1.0F);
    Quad quad =
        plane_at(pose, sprite.billboard)
            .quad({-0.5, -0.5}, {1, 1},
                  glm::vec4(cell->corner, cell->corner) + part * glm::vec4(cell->size, cell->size),
                  premultiplied(sprite.color));
    if (sprite.additive) quad.color.a = 0;
    quad.style.w = sprite.pixelated ? 1 : 0;
    quads_.push_back(quad);
    add_item(sprite.layer, pose.position, glm::length(glm::vec2(pose.scale)) / 2, false);
  }

  void add(const Interpolated<Text>& interpolated) {
    const Text& text = interpolated.component;
    const std::string& characters = scene_.strings[interpolated.string];
    transform::Pose pose = interpolate_pose(interpolated.from, interpolated.to, scene_);
    pose.scale *= text.size;
    if (!view_.is_in_frustum(pose.position,
                                 glm::length(glm::vec2(pose.scale)) * characters.size()))
      return;
    const TextLayout& layout = fonts_.lay_out(characters, 0, text.bold);
    QuadPlane plane = plane_at(pose, text.billboard);
    plane.origin -= plane.down * layout.height / 2.0F;
    const glm::mat4& to_clip = view_.view_projection;
    add(pieces_.on_plane(fonts_.faces(), layout, 0.5F,
                         {to_clip * plane.origin, to_clip * plane.across, to_clip * plane.down}),
        plane, premultiplied(text.color));
    add_item(text.layer, pose.position,
 glm::length(glm::vec2(pose.scale) * glm::vec2(layout.width, layout.height)) / 2, true);
  }

  void add(const Line& line) {
    std::array ends{transform::vec(line.from), transform::vec(line.to)};
    for (const glm::vec4& plane : view_.planes) {
      const auto height = [&](glm::vec3 end) { return glm::dot(plane, glm::vec4(end, 1)); };
      const float first = height(ends[0]);
      const float second = height(ends[1]);
      if (!std::isfinite(first + second) || (first < 0 && second < 0)) return;
      if (first < 0 || second < 0)
        ends[first < 0 ? 0 : 1] = glm::mix(ends[0], ends[1], first / (first - second));
    }
    const auto pixel_of = [&](glm::vec3 end) {
      const glm::vec4 clip = view_.view_projection * glm::vec4(end, 1);
      return (glm::vec2(clip) / clip.w + 1.0F) / 2.0F * view_.pixels;
    };
    const glm::vec2 start = pixel_of(ends[0]);
    const glm::vec2 along = pixel_of(ends[1]) - start;
    if (glm::length(along) < 0.01F) return;
    const glm::vec2 aside = glm::normalize(glm::vec2(-along.y, along.x)) * kLinePixels;
    const QuadPlane plane{{start, 0, 0}, {along, 0, 0}, {aside, 0, 0}};
    quads_.push_back(plane.quad({0, -0.5}, {1, 1}, texels_of(atlas_.picture(context_, "")),
                                premultiplied(line.color)));
  }

  void add(const OverlayItem& item) {
    const QuadPlane screen{{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};
    const Draw& draw = item.draw;
    const float scale = view_.pixels.y / kScreenPoints;
    const glm::vec2 corner = glm::vec2(draw.anchor[0], draw.anchor[1]) * view_.pixels +
                             glm::vec2(draw.x, draw.y) * scale;
    const glm::vec4 color = premultiplied(draw.color);
    if (item.text.empty()) {
      const glm::vec2 first = glm::round(corner);
      const glm::vec2 size =
          glm::round(corner + glm::vec2(draw.width, draw.height) * scale) - first;
      Quad quad = screen.quad(first, size, texels_of(atlas_.picture(context_, item.image)), color);
      quad.style = {size, std::min({draw.radius * scale, size.x / 2, size.y / 2}), 0};
      return quads_.push_back(quad);
    }
    const float size = draw.size * scale;
    if (std::isnan(size) || size < 1) return;
    const glm::vec2 start = corner + glm::vec2(draw.align * draw.width * scale, 0);
    const TextLayout& layout = fonts_.lay_out(item.text, draw.width / draw.size, draw.bold);
    add(pieces_.on_screen(fonts_.faces(), layout, draw.align, start, size),
        {{start, 0, 0}, {size, 0, 0, 0}, {0, size, 0, 0}}, color);
  }

  void add(std::span<const GlyphPiece> pieces, const QuadPlane& plane, glm::vec4 color) {
    for (const GlyphPiece& piece : pieces) {
      const glm::vec4 texels = texels_of(atlas_.glyph(context_, fonts_.faces(), piece.image)) +
                               glm::vec4(1, 1, -1, -1) * static_cast<float>(piece.margin);
      quads_.push_back(plane.quad(piece.corner, piece.size, texels,
                                  piece.has_color ? glm::vec4(color.a) : color));
    }
  }

  gpu::CommandContext& context_;
  const Scene& scene_;
  const View& view_;
  Atlas& atlas_;
  Fonts& fonts_;
  GlyphPieces pieces_{view_.pixels};
  std::vector<std::optional<Atlas::Cell>> cells_;  ///< For each of the scene's strings.
  std::vector<Quad> quads_;
  std::vector<BlendedItem> items_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace

Quads make_quads(Quads::Kind kind, gpu::CommandContext& context, const Scene& scene,
                 const View& view, Atlas& atlas, Fonts& fonts) {
  QuadBuilder builder(context, scene, view, atlas, fonts);
  if (kind == Quads::Kind::kWorld) return std::move(builder).world();
  return kind == Quads::Kind::kLines ? std::move(builder).lines() : std::move(builder).overlay();
}
