#include "gpu/memory.hpp"

#include <stdexcept>

namespace gpu {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

/// Takes the first of `preferences` that can be met, so a full card spills into the host's memory.
VkDeviceMemory allocate(const Device& device, const VkMemoryRequirements& requirements,
                        std::initializer_list<VkMemoryPropertyFlags> preferences,
                        DeletionQueue& cleanup) {
  VkResult result = VK_SUCCESS;
  for (const VkMemoryPropertyFlags preference : preferences) {
    for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
      const bool fits = (requirements.memoryTypeBits >> type & 1U) != 0;
      if (!fits || (device.memory.memoryTypes[type].propertyFlags & preference) != preference)
        continue;
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = requirements.size,
                                      .memoryTypeIndex = type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      result = vkAllocateMemory(device, &info, nullptr, &memory);
      if (result != VK_SUCCESS) continue;
      cleanup.add([&device, memory] { vkFreeMemory(device, memory, nullptr); });
      return memory;
    }
  }
  check(result, "allocating memory");
  throw std::runtime_error("the graphics device has no memory of the kind that is needed");
}

}  // namespace

Buffer::Buffer(const Device& device, std::size_t size, Location location) : size_(size) {
  buffer_ = cleanup_.make(
      device, vkCreateBuffer, vkDestroyBuffer,
      {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
       .size = size,
       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT});
  VkMemoryRequirements requirements{};
  vkGetBufferMemoryRequirements(device, buffer_, &requirements);
  constexpr VkMemoryPropertyFlags kShared =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkDeviceMemory memory =
      location == Location::kHost
          ? allocate(device, requirements, {kShared | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kShared},
                     cleanup_)
          : allocate(device, requirements, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}, cleanup_);
  check(vkBindBufferMemory(device, buffer_, memory, 0), "binding a buffer");
  if (location == Location::kHost)
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &data_), "mapping");
}

Image::Image(const Device& device, const Description& description)
    : size_(description.size),
      format_(description.format),
      samples_(description.samples),
      aspect_((description.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0
                  ? VK_IMAGE_ASPECT_DEPTH_BIT
                  : VK_IMAGE_ASPECT_COLOR_BIT) {
  const std::uint32_t largest = device.properties.limits.maxImageDimension2D;
  if (size_.width > largest || size_.height > largest) {
    throw std::runtime_error("the device takes no image over " + std::to_string(largest) +
                             " pixels on a side");
  }
  const std::uint32_t layers = description.is_cube ? 6 : 1;
  VkImageCreateFlags flags = format_ == kPictureFormat ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0;
  if (description.is_cube) flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  image_ = cleanup_.make(device, vkCreateImage, vkDestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .flags = flags,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = description.format,
                          .extent = {size_.width, size_.height, 1},
                          .mipLevels = description.levels,
                          .arrayLayers = layers,
                          .samples = description.samples,
                          .usage = description.usage});
  VkMemoryRequirements requirements{};
  vkGetImageMemoryRequirements(device, image_, &requirements);
  VkDeviceMemory memory =
      allocate(device, requirements, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0}, cleanup_);
  check(vkBindImageMemory(device, image_, memory, 0), "binding an image");
  const auto view_as = [&](VkFormat format) {
    return cleanup_.make(
        device, vkCreateImageView, vkDestroyImageView,
        {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
         .image = image_,
         .viewType = description.is_cube ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
         .format = format,
         .subresourceRange = {aspect_, 0, description.levels, 0, layers}});
  };
  view_ = view_as(format_);
  if (format_ == kPictureFormat) encoded_view_ = view_as(kEncodedFormat);
}

void Image::transition(VkCommandBuffer commands, VkImageLayout layout) {
  change_layout(commands, image_, aspect_, layout_, layout);
  layout_ = layout;
}

void Image::make_readable(VkCommandBuffer commands) {
  constexpr VkImageLayout kReadable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  if (layout_ != kReadable) transition(commands, kReadable);
}

Image& reuse_target(std::optional<Image>& image, const Device& device, VkExtent2D size,
                    VkFormat format, VkSampleCountFlagBits samples) {
  if (image && image->size().width == size.width && image->size().height == size.height &&
      image->format() == format && image->samples() == samples) {
    return *image;
  }
  VkImageUsageFlags usage = format == kDepthFormat ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                   : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  if (samples == VK_SAMPLE_COUNT_1_BIT) usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
  if (format == kPictureFormat) usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  return image.emplace(device, Image::Description{size, format, usage, 1, samples});
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier everything{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = kAnyAccess};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &everything, 0, nullptr, 0, nullptr);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect,
                   VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier change{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = kAnyAccess,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &change);
}

}  // namespace gpu
