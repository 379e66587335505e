// Which images draw a text sharply, where it is in the picture.
//
// A glyph is rasterised for about the size that it has there. A very large one is cut into tiles,
// of which only those in sight are made, so a text never needs many more pixels than the picture.
#pragma once

#include <glm/vec4.hpp>
#include <span>

#include "text/faces.hpp"

struct GlyphPiece {
  GlyphImage image;
  /// Of the image, only what is so many pixels inside its edges is drawn.
  int margin = 0;
  /// Of what is drawn: in ems from the text's top left, and downwards.
  glm::vec2 corner{0};
  glm::vec2 size{0};
  bool has_color = false;
};

/// A text's top left, and an em each way, in Vulkan's clip space.
struct TextPlane {
  glm::vec4 origin;
  glm::vec4 across;
  glm::vec4 down;
};

/// For one picture of `pixels`. Each result is good until the next call.
class GlyphPieces {
 public:
  explicit GlyphPieces(glm::vec2 pixels) : pixels_(pixels) {}

  /// At any angle. The sizes are few, so a camera that moves seldom needs new images.
  std::span<const GlyphPiece> on_plane(Faces& faces, const TextLayout& layout, float align,
                                       const TextPlane& plane);
  /// Upright, with its top left at the pixel `origin`, and `size` pixels in an em. The pixels of
  /// the images are those of the picture.
  std::span<const GlyphPiece> on_screen(Faces& faces, const TextLayout& layout, float align,
                                        glm::vec2 origin, float size);

 private:
  struct Target {
    Glyph glyph;
    glm::vec2 origin;
    Faces::Ink ink;
  };

  /// The most pixels in an em within a rectangle of the plane; 0 if it is out of sight.
  [[nodiscard]] float size_within(glm::vec2 min, glm::vec2 max) const;
  void add_whole(const Target& target, float size, float shift, bool is_hinted);
  void add_tiles(const Target& target, float size, glm::ivec2 first, glm::ivec2 last);

  glm::vec2 pixels_;
  TextPlane plane_{};
  std::vector<GlyphPiece> pieces_;
  int tiles_ = 0;
};
