// The fonts that layouts have used, and pictures of their glyphs.
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include <map>
#include <vector>

#include "loading/picture.hpp"
#include "text/font_map.hpp"
#include "text/text_layout.hpp"

/// A rectangle of pixels of a glyph. Equal ones look the same, so it is a key for a cache.
struct GlyphImage {
  Glyph glyph;
  float size = 0;   ///< Pixels in an em.
  float shift = 0;  ///< How far right of (0, 0) the glyph's origin is, in pixels.
  int left = 0, top = 0, width = 0, height = 0;
  bool is_hinted = false;  ///< Its level edges are moved to those of pixels.
  auto operator<=>(const GlyphImage&) const = default;
};

class Faces {
 public:
  /// Where a glyph has ink: in ems from its origin, and downwards.
  struct Ink {
    glm::vec2 min{0};
    glm::vec2 max{0};
    bool has_color = false;  ///< Its own, as an emoji has.

    [[nodiscard]] bool is_empty() const { return min.x >= max.x || min.y >= max.y; }
  };

  Faces() { FT_Init_FreeType(&library_); }
  Faces(const Faces&) = delete;
  Faces& operator=(const Faces&) = delete;
  ~Faces() { FT_Done_FreeType(library_); }

  std::uint32_t add(PangoFont* font);
  const Ink& ink(Glyph glyph);
  /// Unless the glyph has colour, it is white, with the coverage as its alpha. One that has colour
  /// is stretched to the rectangle, with a clear pixel all round.
  Picture rasterise(const GlyphImage& image);

 private:
  struct Face {
    GObjectPtr<PangoFont> font;
    FT_Face face = nullptr;  ///< Null if it cannot be opened.
    bool is_emboldened = false;
  };

  /// Both give null if the glyph has no such form.
  FT_Outline* load_outline(Glyph glyph, float size, bool is_hinted);
  FT_GlyphSlot load_colors(Glyph glyph);
  Picture coverage(const GlyphImage& image);
  Picture colors(const GlyphImage& image);

  FT_Library library_ = nullptr;
  std::vector<Face> faces_;
  std::map<PangoFont*, std::uint32_t> numbers_;
  std::map<Glyph, Ink> inks_;
};
