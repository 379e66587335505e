#include "loading/fonts.hpp"

#include FT_ADVANCES_H

#include <cstdio>
#include <memory>
#include <utility>

namespace {

// As parts of the size.
constexpr float kLineHeight = 1.25F;
constexpr float kBaseline = 0.97F;

char32_t take_character(std::string_view& text) {
  FcChar32 character = 0;
  const int length = FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &character,
                                  static_cast<int>(std::min<std::size_t>(text.size(), 4)));
  text.remove_prefix(std::max(length, 1));
  return length > 0 ? character : U'\uFFFD';
}

/// In ems, and unhinted, so that a text is equally long at every resolution.
float advance_of(Fonts::Glyph glyph) {
  FT_Fixed advance = 0;
  FT_Get_Advance(glyph.face, glyph.index, FT_LOAD_NO_SCALE, &advance);
  return static_cast<float>(advance) / glyph.face->units_per_EM;
}

float kerning_of(Fonts::Glyph left, Fonts::Glyph right) {
  FT_Vector kerning{};
  if (left.face == right.face) {
    FT_Get_Kerning(right.face, left.index, right.index, FT_KERNING_UNSCALED, &kerning);
  }
  return static_cast<float>(kerning.x) / right.face->units_per_EM;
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

/// Takes glyphs, and breaks them into lines.
class LineBreaker {
 public:
  LineBreaker(float size, float width, float align) : size_(size), width_(width), align_(align) {}

  void add(Fonts::Glyph glyph, bool is_space) {
    constexpr float kRounding = 0.01F;
    const float advance = advance_of(glyph) * size_;
    pen_ += kerning_of(std::exchange(previous_, glyph), glyph) * size_;
    if (is_space) {
      pen_ += advance;
      gap_ = {layout_.glyphs.size(), ink_, pen_};
      return;
    }
    if (width_ > 0 && pen_ + advance > width_ + kRounding && layout_.glyphs.size() > line_start_) {
      wrap(gap_.position > line_start_ ? gap_ : Gap{layout_.glyphs.size(), ink_, pen_});
    }
    layout_.glyphs.emplace_back(glyph, glm::vec2(pen_, 0));
    ink_ = pen_ += advance;
  }

  void end_line() { wrap({layout_.glyphs.size(), ink_, pen_}); }
  Fonts::TextLayout finish() && {
    end_line();
    return std::move(layout_);
  }

 private:
  struct Gap {
    std::size_t position = 0;  ///< Of the glyph after it.
    float begin = 0;
    float end = 0;
  };

  void wrap(Gap gap) {
    const glm::vec2 shift(-align_ * gap.begin, layout_.height + kBaseline * size_);
    for (std::size_t i = line_start_; i < layout_.glyphs.size(); ++i) {
      layout_.glyphs[i].second += i < gap.position ? shift : glm::vec2(-gap.end, 0);
    }
    layout_.width = std::max(layout_.width, gap.begin);
    layout_.height += kLineHeight * size_;
    line_start_ = gap.position;
    ink_ = pen_ -= gap.end;
  }

  float size_, width_, align_;
  Fonts::TextLayout layout_;
  Fonts::Glyph previous_;
  std::size_t line_start_ = 0;
  Gap gap_;
  float pen_ = 0;
  float ink_ = 0;  ///< Where the last glyph that is no space ends.
};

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
  first_choices_.clear();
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

FT_Face Fonts::first_choice(bool bold) {
  const auto [known, is_new] = first_choices_.try_emplace(bold);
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
  FT_Face first = first_choice(bold);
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
