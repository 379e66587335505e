#include "quads/atlas.hpp"

#include "loading/texture.hpp"

namespace {

// Cells lie in blocks that are whole texels at the last level, with their edges repeated for half
// of one, so no level mixes two of them.
constexpr int kAtlasLevels = 4;
constexpr int kBlock = 1 << (kAtlasLevels - 1);
constexpr int kMaxCell = 2048;

}  // namespace

Atlas::Atlas(const gpu::Device& device)
    : image(device, {{kSide, kSide},
                     VK_FORMAT_R8G8B8A8_SRGB,
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                     kAtlasLevels}),
      nodes_(kSide / kBlock) {
  clear();
}

void Atlas::clear() {
  stbrp_init_target(&packer_, kSide / kBlock, kSide / kBlock, nodes_.data(), nodes_.size());
  placeholder_.reset();
  glyphs_.clear();
  for (auto& [name, entry] : pictures_) entry.cell.reset();
}

void Atlas::refresh() {
  for (auto& [name, entry] : pictures_) {
    if (entry.cell && entry.sources.have_changed()) entry.cell.reset();
  }
}

void Atlas::begin(gpu::CommandContext& context) {
  if (placeholder_) return;
  placeholder_ = put(context, Picture::placeholder());
  white_ = put(context, Picture::plain({255, 255, 255, 255}));
}

Atlas::Cell Atlas::put(gpu::CommandContext& context, Picture picture) {
  picture.premultiply();
  while (std::max(picture.width, picture.height) > kMaxCell) picture = picture.downsampled(true);
  stbrp_rect rect{};
  rect.w = (picture.width + 2 * kBlock - 1) / kBlock;
  rect.h = (picture.height + 2 * kBlock - 1) / kBlock;
  if (stbrp_pack_rects(&packer_, &rect, 1) == 0) {
    has_overflowed_ = true;
    return *placeholder_;
  }
  Picture padded{rect.w * kBlock, rect.h * kBlock};
  padded.pixels.reserve(padded.width * padded.height);
  for (int y = 0; y < padded.height; ++y) {
    for (int x = 0; x < padded.width; ++x) {
      padded.pixels.push_back(picture.at(x - kBlock / 2, y - kBlock / 2));
    }
  }
  const glm::ivec2 corner = glm::ivec2(rect.x, rect.y) * kBlock;
  upload_mipmaps(context, std::move(padded), true, image, kAtlasLevels, corner);
  return {corner + kBlock / 2, {picture.width, picture.height}};
}

Atlas::Cell Atlas::picture(gpu::CommandContext& context, const std::string& name) {
  begin(context);
  if (name.empty()) return white_;
  Entry& entry = pictures_[name];
  if (!entry.cell) {
    Picture picture = entry.sources.load("image", name, Picture::read, Picture::placeholder);
    if (std::max(picture.width, picture.height) > kMaxCell &&
        !std::exchange(entry.is_reported, true)) {
      std::printf(
          "the image \"%s\" has more than %d pixels on a side, and is drawn less sharply; split "
          "it\n",
          name.c_str(), kMaxCell);
    }
    entry.cell = put(context, std::move(picture));
  }
  return *entry.cell;
}

Atlas::Cell Atlas::glyph(gpu::CommandContext& context, Faces& faces, const GlyphImage& glyph) {
  begin(context);
  const auto [known, is_new] = glyphs_.try_emplace(glyph);
  if (is_new) known->second = put(context, faces.rasterise(glyph));
  return known->second;
}
