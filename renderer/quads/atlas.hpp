// The images and glyphs that quads show.
#pragma once

#include <map>

#include "frame/frame.hpp"
#include "loading/cache_entries.hpp"
#include "quads/atlas_pages.hpp"
#include "quads/opacity.hpp"
#include "text/fonts.hpp"

struct AtlasImage {
  AtlasCell cell;
  /// Of its file. The cell is smaller only when the device cannot hold that.
  glm::vec2 pixels{1};
  bool is_broken = false;
  Opacity opacity = {};
};

/// What it gives lasts until refresh().
class Atlas {
 public:
  /// As for AtlasPages. Each image is halved `halvings` times.
  Atlas(bool encoded, int halvings) : is_encoded(encoded), halvings_(halvings) {}

  /// With no name, it is white. Unless the key's alpha is 0, that colour is see-through.
  const AtlasImage& image(Frame& frame, const std::string& name, const Rgba& color_key = {});
  const AtlasCell& glyph(gpu::CommandContext& context, Faces& faces, const GlyphImage& glyph);
  void make_readable(gpu::CommandContext& context);

  /// Forgets the images that have changed on disk or have long been unused, and the glyphs if they
  /// have piled up. No commands may be under way.
  void refresh(bool have_fonts_changed);

  const bool is_encoded;

 private:
  static constexpr int kImageLevels = 5;
  static constexpr int kGlyphLevels = 4;

  AtlasImage load(gpu::CommandContext& context, const std::string& name, glm::u8vec4 key,
                  SourceFiles& sources);

  int halvings_;
  AtlasPages image_pages_{is_encoded, kImageLevels};
  std::map<std::uint32_t, CacheEntries<AtlasImage>> images_;  ///< By their colour keys.
  std::map<std::string, AtlasImage> camera_images_;
  AtlasPages glyph_pages_{is_encoded, kGlyphLevels};
  int first_glyph_page_ = 0;
  std::map<GlyphImage, AtlasCell> glyphs_;
};
