#include "gpu/swapchain.hpp"

#include <algorithm>
#include <stdexcept>

namespace gpu {
namespace {

VkSurfaceFormatKHR choose_format(const Device& device) {
  const auto supported = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                       device.physical, device.surface);
  for (const VkFormat format : {kPictureFormat, VK_FORMAT_R8G8B8A8_SRGB}) {
    const auto found = std::ranges::find(supported, format, &VkSurfaceFormatKHR::format);
    if (found != supported.end()) return *found;
  }
  throw std::runtime_error("the display takes no sRGB pictures");
}

VkPresentModeKHR choose_mode(const Device& device, bool vsync) {
  const auto supported = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                     device.physical, device.surface);
  for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR}) {
    const bool is_wanted =
        !vsync || (device.stalls_when_hidden && mode == VK_PRESENT_MODE_MAILBOX_KHR);
    if (is_wanted && std::ranges::count(supported, mode) > 0) return mode;
  }
  return VK_PRESENT_MODE_FIFO_KHR;
}

bool are_equal(VkExtent2D left, VkExtent2D right) {
  return left.width == right.width && left.height == right.height;
}

VkOffset3D corner_of(VkExtent2D size) {
  return {static_cast<std::int32_t>(size.width), static_cast<std::int32_t>(size.height), 1};
}

}  // namespace

void Swapchain::rebuild(VkExtent2D wanted) {
  vkDeviceWaitIdle(device_);
  cleanup_ = std::make_unique<DeletionQueue>();
  chain_ = VK_NULL_HANDLE;
  is_stale_ = true;
  const VkSurfaceFormatKHR format = choose_format(device_);
  const VkPresentModeKHR mode = choose_mode(device_, vsync_);
  VkSurfaceCapabilitiesKHR capabilities;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, device_.surface, &capabilities),
        "looking at the window");
  wanted_ = wanted;
  size_ = capabilities.currentExtent.width == UINT32_MAX ? wanted : capabilities.currentExtent;
  format_ = format.format;
  if (size_.width == 0 || size_.height == 0) return;

  chain_ = cleanup_->make(
      device_, vkCreateSwapchainKHR, vkDestroySwapchainKHR,
      {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
       .surface = device_.surface,
       .minImageCount = capabilities.minImageCount,
       .imageFormat = format.format,
       .imageColorSpace = format.colorSpace,
       .imageExtent = size_,
       .imageArrayLayers = 1,
       .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
       .preTransform = capabilities.currentTransform,
       .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(
           capabilities.supportedCompositeAlpha & -capabilities.supportedCompositeAlpha),
       .presentMode = mode,
       .clipped = VK_TRUE});
  images_ = enumerate<VkImage>(vkGetSwapchainImagesKHR, static_cast<VkDevice>(device_), chain_);
  const auto semaphore = [&] {
    return cleanup_->make(device_, vkCreateSemaphore, vkDestroySemaphore,
                          {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  };
  acquired_ = semaphore();
  drawn_.resize(images_.size());
  std::ranges::generate(drawn_, semaphore);
  is_stale_ = false;
}

void Swapchain::present(CommandContext& context, Image& picture) {
  // A window that nobody sees may never give an image back.
  constexpr std::uint64_t kAcquireTimeout = 250'000'000;
  if (is_stale_ || !are_equal(wanted_, picture.size())) rebuild(picture.size());
  if (chain_ == VK_NULL_HANDLE) return;
  std::uint32_t index = 0;
  const VkResult got =
      vkAcquireNextImageKHR(device_, chain_, kAcquireTimeout, acquired_, nullptr, &index);
  is_stale_ = got == VK_ERROR_OUT_OF_DATE_KHR || got == VK_SUBOPTIMAL_KHR;
  if (got != VK_SUCCESS && got != VK_SUBOPTIMAL_KHR) {
    return check(is_stale_ ? VK_SUCCESS : got, "reaching the window");
  }

  constexpr VkImageLayout kFrom = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  constexpr VkImageLayout kTo = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  constexpr VkImageSubresourceLayers kWhole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  context.begin();
  picture.transition(context, kFrom);
  change_layout(context, images_[index], VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED, kTo);
  if (format_ == kPictureFormat && are_equal(size_, picture.size())) {
    const VkImageCopy copy{kWhole, {}, kWhole, {}, {size_.width, size_.height, 1}};
    vkCmdCopyImage(context, picture.handle(), kFrom, images_[index], kTo, 1, &copy);
  } else {
    const VkImageBlit blit{kWhole, {{}, corner_of(picture.size())}, kWhole, {{}, corner_of(size_)}};
    vkCmdBlitImage(context, picture.handle(), kFrom, images_[index], kTo, 1, &blit,
                   VK_FILTER_LINEAR);
  }
  change_layout(context, images_[index], VK_IMAGE_ASPECT_COLOR_BIT, kTo,
                VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  context.finish(acquired_, drawn_[index]);

  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &drawn_[index],
                              .swapchainCount = 1,
                              .pSwapchains = &chain_,
                              .pImageIndices = &index};
  const VkResult shown = vkQueuePresentKHR(device_.queue, &info);
  is_stale_ |= shown != VK_SUCCESS;
  if (shown != VK_ERROR_OUT_OF_DATE_KHR) check(shown, "showing a picture");
}

}  // namespace gpu
