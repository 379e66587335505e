#include "loading/texture.hpp"

#include <algorithm>
#include <bit>

void upload_mipmaps(gpu::CommandContext& context, Picture picture, bool is_srgb, gpu::Image& image,
                    int levels, glm::ivec2 corner) {
  constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  image.transition(context, kLayout);
  for (int level = 0; level < levels; ++level) {
    if (level > 0) picture = picture.downsampled(is_srgb);
    const gpu::CommandContext::Slice slice =
        context.stage(std::as_bytes(std::span(picture.pixels)));
    const VkBufferImageCopy copy{
        .bufferOffset = slice.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(level), 0, 1},
        .imageOffset = {corner.x >> level, corner.y >> level, 0},
        .imageExtent = {static_cast<std::uint32_t>(picture.width),
                        static_cast<std::uint32_t>(picture.height), 1}};
    vkCmdCopyBufferToImage(context, slice.buffer, image.handle(), kLayout, 1, &copy);
  }
}

std::unique_ptr<gpu::Image> make_texture(gpu::CommandContext& context, const Picture& picture,
                                         bool is_srgb) {
  const glm::uvec2 size(picture.width, picture.height);
  const auto levels = static_cast<std::uint32_t>(std::bit_width(std::max(size.x, size.y)));
  auto image = std::make_unique<gpu::Image>(
      context.device,
      gpu::Image::Description{{size.x, size.y},
                              is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                              levels});
  upload_mipmaps(context, picture, is_srgb, *image, levels);
  image->transition(context, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  return image;
}

Picture read_picture(gpu::CommandContext& context, gpu::Image& image) {
  constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const VkExtent2D size = image.size();
  Picture picture{static_cast<int>(size.width), static_cast<int>(size.height)};
  picture.pixels.resize(picture.width * picture.height);
  const gpu::CommandContext::Slice slice = context.scratch(std::span(picture.pixels).size_bytes());
  const VkBufferImageCopy copy{.bufferOffset = slice.offset,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {size.width, size.height, 1}};
  image.transition(context, kLayout);
  vkCmdCopyImageToBuffer(context, image.handle(), kLayout, slice.buffer, 1, &copy);
  context.finish();
  const auto* bgra = static_cast<const glm::u8vec4*>(slice.data);
  for (glm::u8vec4& pixel : picture.pixels) {
    pixel = {bgra->z, bgra->y, bgra->x, 255};
    ++bgra;
  }
  return picture;
}
