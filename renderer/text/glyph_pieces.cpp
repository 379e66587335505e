#include "text/glyph_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

namespace {

// In pixels for an em.
constexpr float kSmallestGlyph = 4;
constexpr float kLargestHinted = 48;
constexpr float kLargestWhole = 256;
constexpr float kLargestTiled = 65'536;

constexpr int kTileSide = 128;
/// A tile's image reaches into its neighbours', so that filtering leaves no seam.
constexpr int kTileMargin = 4;
/// Past so many in a picture, further glyphs are stretched instead.
constexpr int kMaxTiles = 4096;
/// An image may be shown larger by so much, which cannot be seen.
constexpr float kMagnification = 1.15F;

/// The next of three sizes for each doubling.
float stepped_size(float size) {
  const float step = std::ceil(3 * std::log2(size / kMagnification));
  return std::clamp(std::exp2(step / 3), kSmallestGlyph, kLargestWhole);
}

}  // namespace

float GlyphPieces::size_within(glm::vec2 min, glm::vec2 max) const {
  unsigned outside = ~0U;
  float most = 0;
  for (const glm::vec2 corner : {min, max, glm::vec2(min.x, max.y), glm::vec2(max.x, min.y)}) {
    const glm::vec4 at = plane_.origin + plane_.across * corner.x + plane_.down * corner.y;
    if (!std::isfinite(at.x + at.y + at.z + at.w)) return 0;
    unsigned sides = 0;
    for (const float height :
         {at.w + at.x, at.w - at.x, at.w + at.y, at.w - at.y, at.z, at.w - at.z}) {
      sides = 2 * sides + (height < 0 ? 1 : 0);
    }
    outside &= sides;
    const auto step = [&](const glm::vec4& along) {
      return (glm::vec2(along) - glm::vec2(at) * along.w / at.w) / at.w * pixels_ / 2.0F;
    };
    const float area =
        std::abs(glm::determinant(glm::mat2(step(plane_.across), step(plane_.down))));
    most = at.w > 0 ? std::max(most, std::sqrt(area)) : std::numeric_limits<float>::infinity();
  }
  return outside == 0 ? most : 0;
}

void GlyphPieces::add_whole(const Target& target, float size, float shift, bool is_hinted) {
  const auto& [glyph, origin, ink] = target;
  if (ink.has_color) {
    const glm::vec2 inner = glm::max(glm::round((ink.max - ink.min) * size), 1.0F);
    const glm::vec2 pixel = (ink.max - ink.min) / inner;
    const glm::ivec2 extent = glm::ivec2(inner) + 2;
    pieces_.push_back({.image = {.glyph = glyph, .width = extent.x, .height = extent.y},
                       .corner = origin + ink.min - pixel,
                       .size = pixel * glm::vec2(extent),
                       .has_color = true});
    return;
  }
  // A clear pixel all round lets the edges fade, and hints move them by up to another.
  const glm::ivec2 clear(1, is_hinted ? 2 : 1);
  const glm::ivec2 corner = glm::ivec2(glm::floor(ink.min * size)) - clear;
  const glm::ivec2 extent =
      glm::ivec2(glm::ceil(ink.max * size + glm::vec2(shift, 0))) + clear - corner;
  pieces_.push_back(
      {.image = {glyph, size, shift, corner.x, corner.y, extent.x, extent.y, is_hinted},
       .corner = origin + glm::vec2(corner) / size,
       .size = glm::vec2(extent) / size});
}

void GlyphPieces::add_tiles(const Target& target, float size, glm::ivec2 first, glm::ivec2 last) {
  const float side = kTileSide / size;
  first = glm::max(first, glm::ivec2(glm::floor((target.ink.min - 1 / size) / side)));
  last = glm::min(last, glm::ivec2(glm::floor((target.ink.max + 1 / size) / side)));
  for (glm::ivec2 tile = first; tile.y <= last.y; ++tile.y) {
    for (tile.x = first.x; tile.x <= last.x; ++tile.x) {
      const glm::vec2 corner = target.origin + glm::vec2(tile) * side;
      const float needed = size_within(corner, corner + side);
      if (needed == 0) continue;
      if (needed > size * kMagnification && size < kLargestTiled && tiles_ < kMaxTiles) {
        add_tiles(target, 2 * size, 2 * tile, 2 * tile + 1);
        continue;
      }
      const glm::ivec2 pixel = tile * kTileSide - kTileMargin;
      constexpr int kExtent = kTileSide + 2 * kTileMargin;
      pieces_.push_back({.image = {target.glyph, size, 0, pixel.x, pixel.y, kExtent, kExtent},
                         .margin = kTileMargin,
                         .corner = corner,
                         .size = glm::vec2(side)});
      ++tiles_;
    }
  }
}

std::span<const GlyphPiece> GlyphPieces::on_plane(Faces& faces, const TextLayout& layout,
                                                  float align, const TextPlane& plane) {
  constexpr glm::ivec2 kAll(std::numeric_limits<int>::max());
  plane_ = plane;
  pieces_.clear();
  for (const TextLayout::Placed& placed : layout.glyphs) {
    const Target target{placed.glyph, placed.aligned(align), faces.ink(placed.glyph)};
    if (target.ink.is_empty()) continue;
    const float size = size_within(target.origin + target.ink.min, target.origin + target.ink.max);
    if (size == 0) continue;
    if (size > kLargestWhole * kMagnification && !target.ink.has_color && tiles_ < kMaxTiles) {
      add_tiles(target, 2 * kLargestWhole, -kAll, kAll);
    } else {
      add_whole(target, stepped_size(size), 0, false);
    }
  }
  return pieces_;
}

std::span<const GlyphPiece> GlyphPieces::on_screen(Faces& faces, const TextLayout& layout,
                                                   float align, glm::vec2 origin, float size) {
  const glm::vec2 em = 2 * size / pixels_;
  plane_ = {{2.0F * origin / pixels_ - 1.0F, 0, 1}, {em.x, 0, 0, 0}, {0, em.y, 0, 0}};
  if (!(size >= kSmallestGlyph && size <= kLargestWhole)) {
    return on_plane(faces, layout, align, plane_);
  }
  pieces_.clear();
  // Glyphs keep their exact places, so the rounding of their size does not add up along a line.
  const bool is_small = size <= kLargestHinted;
  const float parts = is_small ? 4 : 1;
  const float rounded = std::round(size * parts) / parts;
  for (const TextLayout::Placed& placed : layout.glyphs) {
    const Faces::Ink& ink = faces.ink(placed.glyph);
    const glm::vec2 at = placed.aligned(align);
    if (ink.is_empty() || size_within(at + ink.min, at + ink.max) == 0) continue;
    const glm::vec2 pen = origin + at * size;
    const float x = std::round(pen.x * parts) / parts;
    add_whole({placed.glyph, glm::vec2(0), ink}, rounded, x - std::floor(x), is_small);
    GlyphPiece& piece = pieces_.back();
    const glm::vec2 corner = glm::vec2(std::floor(x), std::round(pen.y)) + piece.corner * rounded;
    piece.corner = (glm::round(corner) - origin) / size;
    piece.size = glm::vec2(piece.image.width, piece.image.height) / size;
  }
  return pieces_;
}
