// A text as glyphs in lines. It is in ems, and unhinted, so it holds for every size and resolution.
#pragma once

#include <compare>
#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

struct Glyph {
  std::uint32_t face = 0;  ///< Among those that its Fonts have used.
  std::uint32_t index = 0;
  auto operator<=>(const Glyph&) const = default;
};

struct TextLayout {
  static constexpr float kLineHeight = 1.25F;
  static constexpr float kBaseline = 0.97F;  ///< Below the top of a line.

  struct Placed {
    Glyph glyph;
    glm::vec2 origin;  ///< On the baseline; from the top left of the text, and downwards.
    float line_width;

    /// With its line moved left by `align` times its width.
    [[nodiscard]] glm::vec2 aligned(float align) const {
      return {origin.x - align * line_width, origin.y};
    }
  };

  std::vector<Placed> glyphs;  ///< Line by line.
  float width = 0;
  float height = 0;
};
