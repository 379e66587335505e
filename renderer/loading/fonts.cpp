#include "loading/fonts.hpp"

#include <cstdio>
#include <memory>
#include <utility>

#include "loading/line_breaker.hpp"

namespace {

char32_t take_character(std::string_view& text) {
  FcChar32 character = 0;
  const int length = FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &character,
                                  static_cast<int>(std::min<std::size_t>(text.size(), 4)));
  text.remove_prefix(std::max(length, 1));
  return length > 0 ? character : U'\uFFFD';
}

/// Null if there are none.
std::shared_ptr<FcFontSet> rank_system_fonts(const std::string& family, bool bold) {
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      FcPatternBuild(nullptr, FC_FAMILY, FcTypeString, family.c_str(), FC_WEIGHT, FcTypeInteger,
                     bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, FC_OUTLINE, FcTypeBool, FcTrue,
                     nullptr),
      FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultMatch;
  FcFontSet* ranked = FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result);
  return ranked == nullptr ? nullptr : std::shared_ptr<FcFontSet>(ranked, FcFontSetDestroy);
}

}  // namespace

Fonts::Fonts(std::string name, Errors errors) : name_(std::move(name)), errors_(errors) {
  if (name_.ends_with(".ttf") || name_.ends_with(".otf")) asset_.emplace(name_);
  FT_Init_FreeType(&library_);
}

Fonts::~Fonts() { FT_Done_FreeType(library_); }

bool Fonts::refresh() {
  if (!asset_ || !asset_->has_changed()) return false;
  asset_.emplace(name_);
  for (const auto& [file, face] : faces_) FT_Done_Face(face);
  faces_.clear();
  primary_faces_.clear();
  glyphs_.clear();
  return true;
}

FT_Face Fonts::open(const std::string& file, int index) {
  const auto [known, is_new] = faces_.try_emplace({file, index});
  FT_Face& face = known->second;
  if (is_new && FT_New_Face(library_, file.c_str(), index, &face) != 0) face = nullptr;
  return face != nullptr && FT_IS_SCALABLE(face) ? face : nullptr;
}

// The fonts are ranked once, since a match for each character of a long text would take seconds.
FT_Face Fonts::system_face(const std::string& family, bool bold, char32_t needed) {
  std::shared_ptr<FcFontSet>& ranked = rankings_[{family, bold}];
  if (!ranked) ranked = rank_system_fonts(family, bold);
  if (!ranked) return nullptr;
  for (const FcPattern* font : std::span(ranked->fonts, ranked->nfont)) {
    FcCharSet* characters = nullptr;
    FcChar8* file = nullptr;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
        FcCharSetHasChar(characters, needed) == FcFalse ||
        FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) {
      continue;
    }
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (FT_Face face = open(reinterpret_cast<const char*>(file), index)) return face;
  }
  return nullptr;
}

FT_Face Fonts::primary_face(bool bold) {
  const auto [known, is_new] = primary_faces_.try_emplace(bold);
  FT_Face& face = known->second;
  if (!is_new) return face;
  const bool reports = errors_ == Errors::kReported;
  try {
    if (asset_) face = open(asset_->path(), 0);
    if (asset_ && face == nullptr) throw std::runtime_error("it is broken");
  } catch (const std::runtime_error& error) {
    if (reports) {
      std::printf("the font \"%s\" cannot be used: %s; another stands in\n", name_.c_str(),
                  error.what());
    }
  }
  if (face == nullptr) face = system_face(asset_ ? "sans-serif" : name_, bold, 'a');
  if (face == nullptr && reports)
    std::puts("there is no font to draw text with; install fonts-dejavu-core");
  return face;
}

Fonts::Glyph Fonts::glyph_for(char32_t character, bool bold) {
  const auto [known, is_new] = glyphs_.try_emplace({character, bold});
  Glyph& glyph = known->second;
  if (!is_new) return glyph;
  FT_Face first = primary_face(bold);
  if (first == nullptr) return glyph;
  glyph = {first, FT_Get_Char_Index(first, character)};
  if (glyph.index != 0) return glyph;
  FT_Face other = system_face("sans-serif", bold, character);
  const FT_UInt index = other != nullptr ? FT_Get_Char_Index(other, character) : 0;
  if (index != 0) glyph = {other, index};
  return glyph;
}

Fonts::TextLayout Fonts::lay_out(std::string_view text, float size, float width, bool bold,
                                 float align) {
  LineBreaker breaker(size, width, align);
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (character == '\n') breaker.end_line();
    if (character < ' ' && character != '\t') continue;
    const Glyph glyph = glyph_for(std::max(character, U' '), bold);
    if (glyph.face != nullptr) breaker.add(glyph, character <= ' ');
  }
  return std::move(breaker).finish();
}

Fonts::Raster Fonts::raster(Glyph glyph, int size) {
  FT_Set_Pixel_Sizes(glyph.face, 0, size);
  if (FT_Load_Glyph(glyph.face, glyph.index,
                    FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0) {
    return {Picture::plain({0, 0, 0, 0})};
  }
  const FT_GlyphSlotRec& slot = *glyph.face->glyph;
  // A clear pixel all round lets the edges fade.
  Picture picture{static_cast<int>(slot.bitmap.width) + 2, static_cast<int>(slot.bitmap.rows) + 2};
  picture.pixels.assign(picture.width * picture.height, {255, 255, 255, 0});
  for (int y = 1; y < picture.height - 1; ++y) {
    for (int x = 1; x < picture.width - 1; ++x) {
      picture.pixels[y * picture.width + x].a =
          slot.bitmap.buffer[(y - 1) * slot.bitmap.pitch + x - 1];
    }
  }
  return {std::move(picture), {slot.bitmap_left - 1, -slot.bitmap_top - 1}};
}
