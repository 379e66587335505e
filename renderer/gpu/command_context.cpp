#include "gpu/command_context.hpp"

#include <algorithm>

namespace gpu {

Job::Job(const Device& its_device) : device(its_device) {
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

void Job::begin() {
  constexpr std::size_t kLargestKept = std::size_t{32} << 20U;
  check(vkResetCommandBuffer(commands_, 0), "beginning a picture");
  while (blocks_.size() > 1 || (!blocks_.empty() && blocks_[0].size() > kLargestKept)) {
    blocks_.pop_front();
  }
  used_ = 0;
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &info), "beginning a picture");
  barrier(commands_);
}

void Job::finish(VkSemaphore awaited, VkSemaphore signalled) {
  barrier(commands_);
  check(vkEndCommandBuffer(commands_), "recording a picture");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = awaited != VK_NULL_HANDLE ? 1U : 0U,
                          .pWaitSemaphores = &awaited,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_,
                          .signalSemaphoreCount = signalled != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &signalled};
  check(vkQueueSubmit(device.queue, 1, &info, done_), "drawing");
  check(vkWaitForFences(device, 1, &done_, VK_TRUE, UINT64_MAX), "drawing");
  vkResetFences(device, 1, &done_);
}

Job::Piece Job::scratch(std::size_t size) {
  constexpr std::size_t kAlignment = 256;
  constexpr std::size_t kSmallestBlock = std::size_t{1} << 20U;
  if (blocks_.empty() || used_ + size > blocks_.back().size()) {
    blocks_.emplace_back(device, size + size / 2 + kSmallestBlock, Buffer::Home::kHost);
    used_ = 0;
  }
  const Buffer& block = blocks_.back();
  const Piece piece{block.handle(), used_, size, static_cast<std::byte*>(block.data()) + used_};
  used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
  return piece;
}

Job::Piece Job::stage(std::span<const std::byte> bytes) {
  const Piece piece = scratch(bytes.size());
  std::ranges::copy(bytes, static_cast<std::byte*>(piece.data));
  return piece;
}

void Job::upload(std::span<const std::byte> bytes, const Buffer& to) {
  const Piece piece = stage(bytes);
  const VkBufferCopy copy{piece.offset, 0, piece.size};
  vkCmdCopyBuffer(commands_, piece.buffer, to.handle(), 1, &copy);
}

}  // namespace gpu
