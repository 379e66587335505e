// From characters to glyphs in lines: Pango finds fonts, orders, shapes and wraps.
#pragma once

#include <string_view>

#include "text/faces.hpp"

/// Bytes of a text past so many are left out.
constexpr std::size_t kMaxTextBytes = 65'536;

/// Lines wrap at `width` ems, unless it is 0. The text is never markup, and may be any bytes.
TextLayout shape_text(std::string_view text, float width, bool bold, const FontMap& map,
                      Faces& faces);
