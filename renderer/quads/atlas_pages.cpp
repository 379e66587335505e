#include "quads/atlas_pages.hpp"

#include <algorithm>

#include "loading/texture.hpp"

namespace {

constexpr int kPageSide = 2048;
constexpr int kLargestShared = 1024;
constexpr int kOwnPageLevels = 7;

/// To whole texels of the last level, so that a texel of any level covers a square of the first.
Picture padded(const Picture& picture, int levels) {
  const int mask = (1 << (levels - 1)) - 1;
  Picture result{(picture.width + mask) & ~mask, (picture.height + mask) & ~mask};
  result.pixels.reserve(static_cast<std::size_t>(result.width) * result.height);
  for (int y = 0; y < result.height; ++y) {
    const glm::u8vec4* row =
        &picture.pixels[static_cast<std::size_t>(std::min(y, picture.height - 1)) * picture.width];
    result.pixels.insert(result.pixels.end(), row, row + picture.width);
    result.pixels.insert(result.pixels.end(), result.width - picture.width, row[picture.width - 1]);
  }
  return result;
}

void premultiply_numbers(Picture& picture) {
  for (glm::u8vec4& pixel : picture.pixels) {
    if (pixel.a < 255) pixel = glm::u8vec4((glm::ivec3(pixel) * int{pixel.a} + 127) / 255, pixel.a);
  }
}

}  // namespace

AtlasCell AtlasPages::put(gpu::CommandContext& context, Picture picture) {
  const bool is_shared = std::max(picture.width, picture.height) <= kLargestShared;
  AtlasCell cell{.size = {picture.width, picture.height},
                 .levels = is_shared ? levels_ : kOwnPageLevels};
  is_encoded_ ? premultiply_numbers(picture) : picture.premultiply();
  picture = padded(picture, cell.levels);
  const glm::ivec2 size(picture.width, picture.height);
  if (is_shared) cell.corner = find_room(context.device, size);
  cell.page = is_shared ? open_ : make_page(context.device, size, cell.levels);
  cell.view = cell.page->view();
  cell.page_size = is_shared ? glm::ivec2(kPageSide) : size;
  upload_mipmaps(context, std::move(picture), !is_encoded_, *cell.page, cell.levels, cell.corner);
  if (std::ranges::count(written_, cell.page) == 0) written_.push_back(cell.page);
  return cell;
}

void AtlasPages::make_readable(gpu::CommandContext& context) {
  for (const auto& page : std::exchange(written_, {})) page->make_readable(context);
}

std::shared_ptr<gpu::Image> AtlasPages::make_page(const gpu::Device& device, glm::ivec2 size,
                                                  int levels) const {
  return std::make_shared<gpu::Image>(
      device, gpu::Image::Description{
                  {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)},
                  is_encoded_ ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8G8B8A8_SRGB,
                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                  static_cast<std::uint32_t>(levels)});
}

glm::ivec2 AtlasPages::find_room(const gpu::Device& device, glm::ivec2 size) {
  const int block = 1 << (levels_ - 1);
  stbrp_rect rect{};
  rect.w = size.x / block;
  rect.h = size.y / block;
  if (!open_ || stbrp_pack_rects(&packer_, &rect, 1) == 0) {
    open_ = make_page(device, glm::ivec2(kPageSide), levels_);
    ++page_count_;
    const int blocks = kPageSide / block;
    nodes_.resize(blocks);
    stbrp_init_target(&packer_, blocks, blocks, nodes_.data(), blocks);
    stbrp_pack_rects(&packer_, &rect, 1);
  }
  return glm::ivec2(rect.x, rect.y) * block;
}
