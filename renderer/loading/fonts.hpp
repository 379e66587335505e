// Text as glyphs. What the game's font lacks comes from another of the system's. There is no
// shaping, so it suits scripts that go from left to right, a character at a time.
#pragma once

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <assets/file.hpp>
#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "loading/picture.hpp"

/// For one thread at a time.
class Fonts {
 public:
  enum class Errors { kIgnored, kReported };

  struct Glyph {
    FT_Face face = nullptr;
    FT_UInt index = 0;
    auto operator<=>(const Glyph&) const = default;
  };
  /// From the top left, and downwards. A glyph's origin is on its baseline.
  struct TextLayout {
    std::vector<std::pair<Glyph, glm::vec2>> glyphs;
    float width = 0;
    float height = 0;
  };
  /// White, with the coverage as its alpha.
  struct Raster {
    Picture picture;
    glm::ivec2 offset{0};  ///< From the glyph's origin to the picture's top left.
  };

  /// `name` is a family, or an asset that ends in .ttf or .otf.
  Fonts(std::string name, Errors errors);
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;
  ~Fonts();

  /// Has the system's fonts listed, which takes seconds if fontconfig has no cache of them.
  static void list_system_fonts() { FcInit(); }

  /// True if the font's file has changed, which makes all earlier glyphs invalid.
  bool refresh();

  /// Lines wrap at `width`, unless it is 0, and each is moved left by `align` times its length.
  TextLayout lay_out(std::string_view text, float size, float width, bool bold, float align);
  static Raster raster(Glyph glyph, int size);

 private:
  FT_Face open(const std::string& file, int index);
  FT_Face system_face(const std::string& family, bool bold, char32_t needed);
  FT_Face primary_face(bool bold);
  Glyph glyph_for(char32_t character, bool bold);

  std::string name_;
  Errors errors_;
  std::optional<assets::File> asset_;
  FT_Library library_ = nullptr;
  std::map<std::pair<std::string, int>, FT_Face> faces_;
  /// The system's fonts for a family and a weight, the best first.
  std::map<std::pair<std::string, bool>, std::shared_ptr<FcFontSet>> rankings_;
  std::map<bool, FT_Face> primary_faces_;
  std::map<std::pair<char32_t, bool>, Glyph> glyphs_;
};
