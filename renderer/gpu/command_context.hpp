// The commands of one picture, and the memory that lasts as long as they do. One picture is
// finished before the next begins, so between two, anything may be destroyed.
#pragma once

#include <deque>
#include <span>
#include <utility>

#include "gpu/memory.hpp"

namespace gpu {

class CommandContext {
 public:
  /// A part of a buffer that the host can reach.
  struct Slice {
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceSize size;
    void* data;
  };

  explicit CommandContext(const Device& its_device);

  void begin();
  /// Runs the commands, and returns when they are done. Either semaphore may be null.
  void finish(VkSemaphore wait_semaphore = VK_NULL_HANDLE,
              VkSemaphore signal_semaphore = VK_NULL_HANDLE);

  operator VkCommandBuffer() const { return commands_; }

  /// Good until the next begin().
  Slice scratch(std::size_t size);
  Slice stage(std::span<const std::byte> bytes);
  template <class Value>
  Slice stage_one(const Value& value) {
    return stage(std::as_bytes(std::span(&value, 1)));
  }
  void upload(std::span<const std::byte> bytes, const Buffer& to, VkDeviceSize offset);

  const Device& device;

 private:
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkFence done_;
  std::deque<Buffer> blocks_;
  std::size_t used_ = 0;  ///< Of the last block.
  DeletionQueue cleanup_;
};

}  // namespace gpu
