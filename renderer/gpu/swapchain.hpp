#pragma once

#include <memory>

#include "gpu/command_context.hpp"

namespace gpu {

/// Brings finished pictures to the device's surface.
class Swapchain {
 public:
  Swapchain(const Device& device, bool vsync) : device_(device), vsync_(vsync) {}
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain() { vkDeviceWaitIdle(device_); }

  /// Shows a finished picture, unless the window is just changing.
  void present(CommandContext& context, Image& picture);

 private:
  void rebuild(VkExtent2D wanted);

  const Device& device_;
  bool vsync_;
  bool is_stale_ = true;
  VkExtent2D wanted_{};
  VkExtent2D size_{};
  VkFormat format_{};
  VkSwapchainKHR chain_ = VK_NULL_HANDLE;
  std::vector<VkImage> images_;
  std::vector<VkSemaphore> drawn_;  ///< For each image.
  VkSemaphore acquired_ = VK_NULL_HANDLE;
  std::unique_ptr<DeletionQueue> cleanup_;
};

}  // namespace gpu
