#include "text/shaping.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace {

/// Pango counts in integers, in which the widest text must fit.
constexpr int kUnitsPerEm = 16 * PANGO_SCALE;
constexpr float kMaxWidth = 100'000;
/// A text must fit the width that it was measured to have, after rounding.
constexpr float kWidthSlack = 0.001F;
/// Of characters with no width, such as accents. Shaping takes the square of their number.
constexpr int kMaxMarksInARow = 30;

/// Pango's time to wrap a paragraph grows with the square of its length, so it gets it in pieces of
/// some lines each.
std::size_t bytes_per_piece(float width) {
  return static_cast<std::size_t>(std::clamp(32 * width, 16.0F, 1024.0F));
}

/// Valid UTF-8, whose only control character is the newline.
std::string cleaned(std::string_view text) {
  std::string bytes(text);
  std::erase(bytes, '\0');
  const std::unique_ptr<char, void (*)(void*)> valid(g_utf8_make_valid(bytes.c_str(), -1), g_free);
  std::string kept;
  int marks = 0;
  for (const char* next = valid.get(); *next != '\0';) {
    const char* first = std::exchange(next, g_utf8_next_char(next));
    const gunichar character = g_utf8_get_char(first);
    if (character == '\t') kept += ' ';
    if (character != '\n' && g_unichar_iscntrl(character) != 0) continue;
    marks = g_unichar_iszerowidth(character) != 0 ? marks + 1 : 0;
    if (marks <= kMaxMarksInARow) kept.append(first, next);
  }
  return kept;
}

/// At most `size` bytes, in whole characters.
std::string_view first_bytes(std::string_view text, std::size_t size) {
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

class Shaper {
 public:
  Shaper(float width, bool bold, const FontMap& map, Faces& faces)
      : layout_(pango_layout_new(map.context())), faces_(faces), width_(width) {
    PangoFontDescription* font = pango_font_description_new();
    pango_font_description_set_family(font, map.family().c_str());
    pango_font_description_set_weight(font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, kUnitsPerEm);
    pango_layout_set_font_description(layout_.get(), font);
    pango_font_description_free(font);

    PangoAttrList* attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(layout_.get(), attributes);
    pango_attr_list_unref(attributes);

    pango_layout_set_auto_dir(layout_.get(), FALSE);
    pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
    const float units = (std::min(width, kMaxWidth) + kWidthSlack) * kUnitsPerEm;
    pango_layout_set_width(layout_.get(), width > 0 ? static_cast<int>(units) : -1);
  }

  void add_paragraph(std::string_view text) {
    set_direction(text);
    for (std::size_t size = width_ > 0 ? bytes_per_piece(width_) : text.size();;) {
      const std::string_view piece = first_bytes(text, size);
      pango_layout_set_text(layout_.get(), piece.data(), static_cast<int>(piece.size()));
      const bool is_last = piece.size() == text.size();
      std::size_t taken = 0;
      // The cut may change where the last two lines break, so they go into the next piece.
      int left = pango_layout_get_line_count(layout_.get()) - (is_last ? 0 : 2);
      for (GSList* each = pango_layout_get_lines_readonly(layout_.get()); left-- > 0;
           each = each->next) {
        add_line(*static_cast<const PangoLayoutLine*>(each->data), piece);
        if (!is_last) taken = static_cast<const PangoLayoutLine*>(each->next->data)->start_index;
      }
      if (is_last) return;
      text.remove_prefix(taken);
      size = taken == 0 ? 2 * size : std::max(size / 2, bytes_per_piece(width_));
    }
  }

  TextLayout finish() && { return std::move(result_); }

 private:
  // Every piece has the direction of the paragraph's first letter.
  void set_direction(std::string_view text) {
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    const PangoDirection found = pango_find_base_dir(text.data(), static_cast<int>(text.size()));
    G_GNUC_END_IGNORE_DEPRECATIONS
    pango_context_set_base_dir(pango_layout_get_context(layout_.get()),
                               found == PANGO_DIRECTION_RTL ? found : PANGO_DIRECTION_LTR);
  }

  void add_line(const PangoLayoutLine& line, std::string_view text) {
    // Spaces at the end take no room.
    int end = line.start_index + line.length;
    while (end > line.start_index && text[end - 1] == ' ') --end;
    const std::size_t first = result_.glyphs.size();
    const float baseline = TextLayout::kLineHeight * lines_ + TextLayout::kBaseline;
    std::int64_t pen = 0;
    for (const GSList* each = line.runs; each != nullptr; each = each->next) {
      const auto& run = *static_cast<const PangoGlyphItem*>(each->data);
      if (run.item->analysis.font == nullptr) continue;
      const std::uint32_t face = faces_.add(run.item->analysis.font);
      for (int i = 0; i < run.glyphs->num_glyphs; ++i) {
        const auto& [index, geometry, attributes] = run.glyphs->glyphs[i];
        if (run.item->offset + run.glyphs->log_clusters[i] >= end) continue;
        if (index != PANGO_GLYPH_EMPTY) {
          // A font's first glyph stands for those that no font has.
          const Glyph glyph{face, (index & PANGO_GLYPH_UNKNOWN_FLAG) != 0 ? 0 : index};
          const glm::vec2 offset(pen + geometry.x_offset, geometry.y_offset);
          result_.glyphs.push_back({glyph, offset / float{kUnitsPerEm} + glm::vec2(0, baseline)});
        }
        pen += geometry.width;
      }
    }
    const float width = static_cast<float>(pen) / kUnitsPerEm;
    for (TextLayout::Placed& placed : std::span(result_.glyphs).subspan(first)) {
      placed.line_width = width;
    }
    result_.width = std::max(result_.width, width);
    result_.height = TextLayout::kLineHeight * ++lines_;
  }

  GObjectPtr<PangoLayout> layout_;
  Faces& faces_;
  float width_;
  TextLayout result_;
  float lines_ = 0;
};

}  // namespace

TextLayout shape_text(std::string_view text, float width, bool bold, const FontMap& map,
                      Faces& faces) {
  const std::string valid = cleaned(first_bytes(text, kMaxTextBytes));
  Shaper shaper(width, bold, map, faces);
  for (std::string_view rest = first_bytes(valid, kMaxTextBytes);;) {
    const std::size_t end = rest.find('\n');
    shaper.add_paragraph(rest.substr(0, end));
    if (end == std::string_view::npos) return std::move(shaper).finish();
    rest.remove_prefix(end + 1);
  }
}
