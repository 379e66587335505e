#include "gpu/command_context.hpp"

#include <algorithm>

namespace gpu {

CommandContext::CommandContext(const Device& its_device) : device(its_device) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = cleanup_.make(device, vkCreateCommandPool, vkDestroyCommandPool,
                                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device.family}),
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &info, &commands_), "making a command buffer");
  done_ =
      cleanup_.make(device, vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

void CommandContext::begin() {
  constexpr std::size_t kMaxKept = std::size_t{32} << 20U;
  check(vkResetCommandBuffer(commands_, 0), "beginning a picture");
  if (blocks_.size() > 1 || (!blocks_.empty() && blocks_[0].size() > kMaxKept)) {
    // One block for all that the last picture needed, so that the next one allocates nothing.
    std::size_t needed = used_;
    for (blocks_.pop_back(); !blocks_.empty(); blocks_.pop_back()) needed += blocks_.back().size();
    if (needed <= kMaxKept) blocks_.emplace_back(device, needed, Buffer::Location::kHost);
  }
  used_ = 0;
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &info), "beginning a picture");
  barrier(commands_);
}

void CommandContext::finish(VkSemaphore wait_semaphore, VkSemaphore signal_semaphore) {
  barrier(commands_);
  check(vkEndCommandBuffer(commands_), "recording a picture");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = wait_semaphore != VK_NULL_HANDLE ? 1U : 0U,
                          .pWaitSemaphores = &wait_semaphore,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_,
                          .signalSemaphoreCount = signal_semaphore != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &signal_semaphore};
  check(vkQueueSubmit(device.queue, 1, &info, done_), "drawing");
  check(vkWaitForFences(device, 1, &done_, VK_TRUE, UINT64_MAX), "drawing");
  vkResetFences(device, 1, &done_);
}

CommandContext::Slice CommandContext::scratch(std::size_t size) {
  constexpr std::size_t kAlignment = 256;
  constexpr std::size_t kMinBlock = std::size_t{1} << 20U;
  if (blocks_.empty() || used_ + size > blocks_.back().size()) {
    blocks_.emplace_back(device, size + size / 2 + kMinBlock, Buffer::Location::kHost);
    used_ = 0;
  }
  const Buffer& block = blocks_.back();
  const Slice slice{block.handle(), used_, size, static_cast<std::byte*>(block.data()) + used_};
  used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
  return slice;
}

CommandContext::Slice CommandContext::stage(std::span<const std::byte> bytes) {
  const Slice slice = scratch(bytes.size());
  std::ranges::copy(bytes, static_cast<std::byte*>(slice.data));
  return slice;
}

void CommandContext::upload(std::span<const std::byte> bytes, const Buffer& to,
                            VkDeviceSize offset) {
  const Slice slice = stage(bytes);
  const VkBufferCopy copy{slice.offset, offset, slice.size};
  vkCmdCopyBuffer(commands_, slice.buffer, to.handle(), 1, &copy);
}

}  // namespace gpu
