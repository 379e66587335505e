#include "loading/texture_cache.hpp"

#include "loading/texture.hpp"

TextureCache::Texture TextureCache::find(const std::string& name) {
  const bool is_target = name.starts_with(kCameraPrefix);
  if (is_target) {
    const auto found = targets_.find(name.substr(kCameraPrefix.size()));
    if (found != targets_.end()) return {found->second.get()};
  }
  const Asset& asset = assets_.find(name, [&](SourceFiles& sources) {
    if (is_target) std::printf("no camera draws the image \"%s\", so it is black\n", name.c_str());
    Picture picture = is_target ? Picture::plain({0, 0, 0, 255})
                      : name.empty()
                          ? Picture::plain({255, 255, 255, 255})
                          : sources.load("texture", name, Picture::read, Picture::placeholder);
    const Picture::Alpha alpha = picture.alpha();
    if (alpha != Picture::Alpha::kOpaque) picture.premultiply();
    for (int i = 0; i < halvings_; ++i) picture = picture.downsampled(true);
    return Asset{make_texture(context_, picture, true), alpha};
  });
  return {asset.image.get(), asset.alpha};
}

void TextureCache::keep_targets(const std::map<std::string, VkExtent2D>& sizes) {
  std::erase_if(targets_, [&](const auto& each) {
    const auto found = sizes.find(each.first);
    return found == sizes.end() || found->second.width != each.second->size().width ||
           found->second.height != each.second->size().height;
  });
  for (const auto& [name, size] : sizes) {
    if (targets_.contains(name)) continue;
    constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    auto image = std::make_unique<gpu::Image>(
        context_.device,
        gpu::Image::Description{size, gpu::kPictureFormat,
                                VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const VkClearColorValue black{{0, 0, 0, 1}};
    const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    image->transition(context_, kLayout);
    vkCmdClearColorImage(context_, image->handle(), kLayout, &black, 1, &whole);
    image->make_readable(context_);
    targets_[name] = std::move(image);
  }
}
