#pragma once

#include "quads/quad_list.hpp"
#include "text/glyph_pieces.hpp"

/// The plane's origin is the text's top left, and its unit an em.
void add_glyphs(QuadList& list, std::span<const GlyphPiece> pieces, const QuadPlane& plane,
                glm::vec4 color);
