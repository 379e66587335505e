#include "loading/line_breaker.hpp"

#include FT_ADVANCES_H

#include <algorithm>
#include <utility>

namespace {

// As parts of the size.
constexpr float kLineHeight = 1.25F;
constexpr float kBaseline = 0.97F;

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

}  // namespace

void LineBreaker::add(Fonts::Glyph glyph, bool is_space) {
  constexpr float kRounding = 0.01F;
  const float advance = advance_of(glyph) * size_;
  pen_ += kerning_of(std::exchange(previous_, glyph), glyph) * size_;
  if (is_space) {
    pen_ += advance;
    gap_ = {layout_.glyphs.size(), glyphs_end_, pen_};
    return;
  }
  if (width_ > 0 && pen_ + advance > width_ + kRounding && layout_.glyphs.size() > line_start_) {
    wrap(gap_.position > line_start_ ? gap_ : Gap{layout_.glyphs.size(), glyphs_end_, pen_});
  }
  layout_.glyphs.emplace_back(glyph, glm::vec2(pen_, 0));
  glyphs_end_ = pen_ += advance;
}

void LineBreaker::end_line() { wrap({layout_.glyphs.size(), glyphs_end_, pen_}); }

Fonts::TextLayout LineBreaker::finish() && {
  end_line();
  return std::move(layout_);
}

void LineBreaker::wrap(Gap gap) {
  const glm::vec2 shift(-align_ * gap.begin, layout_.height + kBaseline * size_);
  for (std::size_t i = line_start_; i < layout_.glyphs.size(); ++i) {
    layout_.glyphs[i].second += i < gap.position ? shift : glm::vec2(-gap.end, 0);
  }
  layout_.width = std::max(layout_.width, gap.begin);
  layout_.height += kLineHeight * size_;
  line_start_ = gap.position;
  glyphs_end_ = pen_ -= gap.end;
}
