// Buffers and images, each with memory of its own.
#pragma once

#include <cstddef>
#include <optional>

#include "gpu/device.hpp"

namespace gpu {

inline constexpr VkFormat kPictureFormat = VK_FORMAT_B8G8R8A8_SRGB;
inline constexpr VkFormat kEncodedFormat = VK_FORMAT_B8G8R8A8_UNORM;
inline constexpr VkFormat kLightFormat = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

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
    bool is_cube = false;
  };

  Image(const Device& device, const Description& description);

  [[nodiscard]] VkImage handle() const { return image_; }
  [[nodiscard]] VkImageView view() const { return view_; }
  [[nodiscard]] VkExtent2D size() const { return size_; }
  [[nodiscard]] VkFormat format() const { return format_; }
  [[nodiscard]] VkSampleCountFlagBits samples() const { return samples_; }
  /// Of a kPictureFormat: the same bytes as a kEncodedFormat, so that nothing converts them.
  [[nodiscard]] VkImageView encoded_view() const { return encoded_view_; }

  /// Waits for all earlier commands, and changes the layout.
  void transition(VkCommandBuffer commands, VkImageLayout layout);
  void make_readable(VkCommandBuffer commands);

 private:
  VkExtent2D size_;
  VkFormat format_;
  VkSampleCountFlagBits samples_;
  VkImageAspectFlags aspect_;
  VkImage image_;
  VkImageView view_;
  VkImageView encoded_view_ = VK_NULL_HANDLE;
  VkImageLayout layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
  DeletionQueue cleanup_;
};

/// An image to draw to and to sample. It is made anew if `image` is not such a one.
Image& reuse_target(std::optional<Image>& image, const Device& device, VkExtent2D size,
                    VkFormat format, VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);

// A frame has few passes, and each needs the last, so finer barriers would gain little.

/// Later commands, and the host, see all that earlier ones wrote.
void barrier(VkCommandBuffer commands);
void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect,
                   VkImageLayout from, VkImageLayout to);

}  // namespace gpu
