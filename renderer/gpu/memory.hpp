// Buffers and images, each with memory of its own.
#pragma once

#include <cstddef>

#include "gpu/device.hpp"

namespace gpu {

class Buffer {
 public:
  enum class Location { kHost, kDevice };

  /// It has every usage flag.
  Buffer(const Device& device, std::size_t size, Location location);

  [[nodiscard]] VkBuffer handle() const { return buffer_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Null unless it is in the host's memory.
  [[nodiscard]] void* data() const { return data_; }

 private:
  std::size_t size_;
  VkBuffer buffer_;
  void* data_ = nullptr;
  DeletionQueue cleanup_;
};

class Image {
 public:
  struct Description {
    VkExtent2D size;
    VkFormat format;
    VkImageUsageFlags usage;
    std::uint32_t levels = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  };

  Image(const Device& device, const Description& description);

  [[nodiscard]] VkImage handle() const { return image_; }
  [[nodiscard]] VkImageView view() const { return view_; }
  [[nodiscard]] VkExtent2D size() const { return size_; }

  /// Waits for all earlier commands, and changes the layout.
  void transition(VkCommandBuffer commands, VkImageLayout layout);

 private:
  VkExtent2D size_;
  VkImageAspectFlags aspect_;
  VkImage image_;
  VkImageView view_;
  VkImageLayout layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
  DeletionQueue cleanup_;
};

// A frame has few passes, and each needs the last, so finer barriers would gain little.

/// Later commands, and the host, see all that earlier ones wrote.
void barrier(VkCommandBuffer commands);
void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect,
                   VkImageLayout from, VkImageLayout to);

}  // namespace gpu
