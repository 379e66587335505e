#pragma once

#include <cstddef>

#include "loading/fonts.hpp"

/// Takes glyphs, and breaks them into lines. Fonts::lay_out() describes the parameters.
class LineBreaker {
 public:
  LineBreaker(float size, float width, float align) : size_(size), width_(width), align_(align) {}

  void add(Fonts::Glyph glyph, bool is_space);
  void end_line();
  Fonts::TextLayout finish() &&;

 private:
  struct Gap {
    std::size_t position = 0;  ///< Of the glyph after it.
    float begin = 0;
    float end = 0;
  };

  void wrap(Gap gap);

  float size_, width_, align_;
  Fonts::TextLayout layout_;
  Fonts::Glyph previous_;
  std::size_t line_start_ = 0;
  Gap gap_;
  float pen_ = 0;
  float glyphs_end_ = 0;  ///< Where the last glyph that is no space ends.
};
