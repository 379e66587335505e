// What is drawn over the scene: lines, and the boxes and texts of the event Draw.
#include <algorithm>

#include "quads/text_quads.hpp"

namespace {

constexpr float kScreenPoints = 720;
constexpr float kLinePixels = 2;

/// From vectors in pixels.
QuadPlane screen_plane(const View& view, glm::dvec2 origin, glm::dvec2 across, glm::dvec2 down) {
  const glm::dvec2 scale = 2.0 / glm::dvec2(view.pixels);
  return {{origin * scale - 1.0, 1, 1}, {across * scale, 0, 0}, {down * scale, 0, 0}};
}

void add_line(QuadList& list, const Line& line, const QuadSource& white) {
  const View& view = list.view;
  std::array ends{transform::vec(line.from), transform::vec(line.to)};
  for (const glm::vec4& plane : view.planes) {
    const auto height = [&](glm::vec3 end) { return glm::dot(plane, glm::vec4(end, 1)); };
    const float first = height(ends[0]);
    const float second = height(ends[1]);
    if (!std::isfinite(first + second) || (first < 0 && second < 0)) return;
    if (first < 0 || second < 0)
      ends[first < 0 ? 0 : 1] = glm::mix(ends[0], ends[1], first / (first - second));
  }
  const auto pixel_of = [&](glm::vec3 end) {
    const glm::vec4 clip = view.view_projection * glm::vec4(end, 1);
    return (glm::vec2(clip) / clip.w + 1.0F) / 2.0F * view.pixels;
  };
  const glm::vec2 start = pixel_of(ends[0]);
  const glm::vec2 along = pixel_of(ends[1]) - start;
  if (glm::length(along) < 0.01F) return;
  const glm::vec2 aside = glm::normalize(glm::vec2(-along.y, along.x)) * kLinePixels;
  list.quads.push_back({screen_plane(view, start, along, aside).corners({0, -0.5}, {1, 1}), white,
                        list.premultiplied(line.color)});
}

/// Centred on its point, with a shadow so that it can be read against anything.
void add_label(QuadList& list, const DebugLabel& label, GlyphPieces& pieces) {
  constexpr float kPoints = 15;
  constexpr float kLeastPixels = 11;
  const View& view = list.view;
  const glm::vec4 clip = view.view_projection * glm::vec4(transform::vec(label.position), 1);
  if (!(clip.z >= 0 && clip.z <= clip.w)) return;
  const float size = std::max(kPoints * view.pixels.y / kScreenPoints, kLeastPixels);
  const TextLayout& layout = list.fonts.lay_out(label.text, 0, false);
  const glm::vec2 start = (glm::vec2(clip) / clip.w + 1.0F) / 2.0F * view.pixels -
                          glm::vec2(0, layout.height * size / 2);
  const auto placed = pieces.on_screen(list.fonts.faces(), layout, 0.5F, start, size);
  add_glyphs(list, placed, screen_plane(view, start + 1.0F, {size, 0}, {0, size}),
             list.premultiplied({0, 0, 0, label.color[3]}));
  add_glyphs(list, placed, screen_plane(view, start, {size, 0}, {0, size}),
             list.premultiplied(label.color));
}

void add_overlay_item(QuadList& list, const OverlayItem& item, GlyphPieces& pieces) {
  const View& view = list.view;
  const Draw& draw = item.draw;
  const float scale = view.pixels.y / kScreenPoints;
  const glm::vec2 corner =
      glm::vec2(draw.anchor[0], draw.anchor[1]) * view.pixels + glm::vec2(draw.x, draw.y) * scale;
  const glm::vec4 color = list.premultiplied(draw.color);
  if (item.text.empty()) {
    const glm::vec2 first = glm::round(corner);
    const glm::vec2 size = glm::round(corner + glm::vec2(draw.width, draw.height) * scale) - first;
    return list.quads.push_back({screen_plane(view, first, {1, 0}, {0, 1}).corners({0, 0}, size),
                                 QuadSource(list.atlas.image(list.frame, item.image).cell),
                                 color,
                                 {size, std::min({draw.radius * scale, size.x / 2, size.y / 2})}});
  }
  const float size = draw.size * scale;
  if (std::isnan(size) || size < 1) return;
  const glm::vec2 start = corner + glm::vec2(draw.align * draw.width * scale, 0);
  const TextLayout& layout = list.fonts.lay_out(item.text, draw.width / draw.size, draw.bold);
  add_glyphs(list, pieces.on_screen(list.fonts.faces(), layout, draw.align, start, size),
             screen_plane(view, start, {size, 0}, {0, size}), color);
}

}  // namespace

void add_lines(QuadList& list) {
  const Scene& scene = list.frame.scene;
  if (scene.lines.empty() && scene.labels.empty()) return;
  const QuadSource white(list.atlas.image(list.frame, "").cell);
  for (const Line& line : scene.lines) add_line(list, line, white);
  GlyphPieces pieces(list.view.pixels);
  for (const DebugLabel& label : scene.labels) add_label(list, label, pieces);
}

// By layer, and then as they were sent.
void add_overlay(QuadList& list) {
  const std::vector<OverlayItem>& sent = list.frame.scene.overlay;
  std::vector<std::reference_wrapper<const OverlayItem>> items(sent.begin(), sent.end());
  std::ranges::stable_sort(items, {}, [](const OverlayItem& item) { return item.draw.layer; });
  GlyphPieces pieces(list.view.pixels);
  for (const OverlayItem& item : items) add_overlay_item(list, item, pieces);
}
