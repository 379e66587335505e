#include "text/faces.hpp"

#include FT_BBOX_H
#include FT_OUTLINE_H

#include <pango/pangofc-font.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <cmath>

namespace {

/// Outlines are loaded with so many pixels in an em, each of 64 units, and scaled from there.
constexpr int kOutlineSize = 2048;
/// The same for glyphs that are layers of coloured outlines.
constexpr int kLayeredSize = 256;
/// How much wider the strokes of a font with no bold face are made, in ems.
constexpr float kBoldness = 0.04F;

void select_size(FT_Face face, float size) {
  FT_Set_Char_Size(face, 0, std::lround(size * 64), 0, 0);
}

}  // namespace

std::uint32_t Faces::add(PangoFont* font) {
  const auto [known, is_new] = numbers_.try_emplace(font, faces_.size());
  if (!is_new) return known->second;
  Face& added = faces_.emplace_back(GObjectPtr<PangoFont>(g_object_ref(font)));
  const FcPattern* pattern = pango_fc_font_get_pattern(PANGO_FC_FONT(font));
  FcChar8* file = nullptr;
  int index = 0;
  FcBool embolden = FcFalse;
  FcPatternGetString(pattern, FC_FILE, 0, &file);
  FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
  FcPatternGetBool(pattern, FC_EMBOLDEN, 0, &embolden);
  added.is_emboldened = embolden == FcTrue;
  FT_New_Face(library_, reinterpret_cast<const char*>(file), index, &added.face);
  return known->second;
}

FT_Outline* Faces::load_outline(Glyph glyph, float size, bool is_hinted) {
  const auto& [font, face, is_emboldened] = faces_[glyph.face];
  if (face == nullptr || !FT_IS_SCALABLE(face)) return nullptr;
  select_size(face, is_hinted ? size : kOutlineSize);
  const FT_Int32 hinting = is_hinted ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
  if (FT_Load_Glyph(face, glyph.index, hinting | FT_LOAD_NO_BITMAP) != 0) return nullptr;
  FT_Outline* outline = &face->glyph->outline;
  const FT_Fixed scale = std::lround(size / kOutlineSize * 65536);
  const FT_Matrix matrix{scale, 0, 0, scale};
  if (!is_hinted) FT_Outline_Transform(outline, &matrix);
  if (is_emboldened) FT_Outline_EmboldenXY(outline, std::lround(size * 64 * kBoldness), 0);
  return outline;
}

FT_GlyphSlot Faces::load_colors(Glyph glyph) {
  FT_Face face = faces_[glyph.face].face;
  if (face == nullptr || !FT_HAS_COLOR(face)) return nullptr;
  if (FT_HAS_FIXED_SIZES(face)) {
    const std::span strikes(face->available_sizes, face->num_fixed_sizes);
    const auto largest = std::ranges::max_element(strikes, {}, &FT_Bitmap_Size::y_ppem);
    FT_Select_Size(face, static_cast<int>(largest - strikes.begin()));
  } else {
    select_size(face, kLayeredSize);
  }
  const bool has_color = FT_Load_Glyph(face, glyph.index, FT_LOAD_COLOR | FT_LOAD_RENDER) == 0 &&
                         face->glyph->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA;
  return has_color ? face->glyph : nullptr;
}

const Faces::Ink& Faces::ink(Glyph glyph) {
  const auto [known, is_new] = inks_.try_emplace(glyph);
  Ink& ink = known->second;
  if (!is_new) return ink;
  if (const FT_GlyphSlotRec* slot = load_colors(glyph)) {
    const float size = slot->face->size->metrics.y_ppem;
    const glm::vec2 corner(slot->bitmap_left, -slot->bitmap_top);
    ink = {corner / size, (corner + glm::vec2(slot->bitmap.width, slot->bitmap.rows)) / size, true};
  } else if (FT_Outline* outline = load_outline(glyph, kOutlineSize, false)) {
    // No real glyph comes near, and a damaged one must not ask for a picture of any size.
    constexpr float kReach = 16;
    constexpr float kUnits = kOutlineSize * 64;
    FT_BBox box;
    FT_Outline_Get_BBox(outline, &box);
    ink = {glm::max(glm::vec2(box.xMin, -box.yMax) / kUnits, -kReach),
           glm::min(glm::vec2(box.xMax, -box.yMin) / kUnits, kReach)};
  }
  return ink;
}

Picture Faces::rasterise(const GlyphImage& image) {
  return ink(image.glyph).has_color ? colors(image) : coverage(image);
}

Picture Faces::coverage(const GlyphImage& image) {
  std::vector<unsigned char> alphas(static_cast<std::size_t>(image.width) * image.height);
  if (FT_Outline* outline = load_outline(image.glyph, image.size, image.is_hinted)) {
    FT_Outline_Translate(outline, std::lround(image.shift * 64) - FT_Pos{image.left} * 64,
                         FT_Pos{image.top + image.height} * 64);
    const FT_Bitmap bitmap{.rows = static_cast<unsigned>(image.height),
                           .width = static_cast<unsigned>(image.width),
                           .pitch = image.width,
                           .buffer = alphas.data(),
                           .num_grays = 256,
                           .pixel_mode = FT_PIXEL_MODE_GRAY};
    FT_Outline_Get_Bitmap(library_, outline, &bitmap);
  }
  Picture picture{image.width, image.height};
  picture.pixels.reserve(alphas.size());
  for (const unsigned char alpha : alphas) picture.pixels.emplace_back(255, 255, 255, alpha);
  return picture;
}

Picture Faces::colors(const GlyphImage& image) {
  Picture picture{image.width, image.height};
  picture.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  const FT_GlyphSlotRec* slot = load_colors(image.glyph);
  if (slot == nullptr) return picture;
  const FT_Bitmap& bitmap = slot->bitmap;
  stbir_resize_uint8(bitmap.buffer, static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows),
                     bitmap.pitch, &picture.pixels[image.width + 1].x, image.width - 2,
                     image.height - 2, 4 * image.width, 4);
  // FreeType's are premultiplied, with blue first.
  for (glm::u8vec4& pixel : picture.pixels) {
    const glm::ivec3 color =
        glm::ivec3(pixel.z, pixel.y, pixel.x) * 255 / std::max<int>(pixel.w, 1);
    pixel = {glm::min(color, 255), pixel.w};
  }
  return picture;
}
