#include "quads/text_quads.hpp"

void add_glyphs(QuadList& list, std::span<const GlyphPiece> pieces, const QuadPlane& plane,
                glm::vec4 color) {
  for (const GlyphPiece& piece : pieces) {
    const AtlasCell& cell = list.atlas.glyph(list.frame.context, list.fonts.faces(), piece.image);
    const glm::vec2 margin(static_cast<float>(piece.margin));
    list.quads.push_back({plane.corners(piece.corner, piece.size),
                          {cell, {margin, cell.size - margin}, false},
                          piece.has_color ? glm::vec4(color.a) : color});
  }
}

void add_texts(QuadList& list) {
  const Scene& scene = list.frame.scene;
  GlyphPieces pieces(list.view.pixels);
  for (const Interpolated<Text>& interpolated : scene.texts) {
    const Text& text = interpolated.component;
    const std::string& characters = scene.strings[interpolated.string];
    transform::Pose pose = list.pose_of(interpolated);
    pose.scale *= text.size;
    const glm::vec2 em(pose.scale);
    if (!list.view.is_in_frustum(pose.position, glm::length(em) * characters.size())) continue;
    const TextLayout& layout = list.fonts.lay_out(characters, 0, text.bold);
    QuadPlane plane = list.plane_at(pose, text.billboard);
    plane.origin = plane.at({0, -layout.height / 2});
    add_glyphs(
        list,
        pieces.on_plane(list.fonts.faces(), layout, 0.5F, {plane.origin, plane.across, plane.down}),
        plane, list.premultiplied(text.color));
    const float radius = glm::length(em * glm::vec2(layout.width, layout.height)) / 2;
    list.end_item(text.layer, pose.position, radius).is_text = true;
  }
}
