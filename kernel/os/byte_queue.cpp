#include "kernel/os/byte_queue.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace holm::os {
namespace {

// A multiple of every size of page.
constexpr std::size_t kQueueUnit = 64U << 10U;
constexpr std::size_t kShortQueue = 1U << 20U;

}  // namespace

ByteQueue::~ByteQueue() {
  if (mapping_ != nullptr) ::munmap(mapping_, length_);
}

void ByteQueue::swap(ByteQueue& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(length_, other.length_);
  std::swap(begin_, other.begin_);
  std::swap(end_, other.end_);
}

void ByteQueue::remap(std::size_t length) {
  length = (length / kQueueUnit + 1) * kQueueUnit;
  void* const start = mapping_ == nullptr ? ::mmap(nullptr, length, PROT_READ | PROT_WRITE,
                                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                          : ::mremap(mapping_, length_, length, MREMAP_MAYMOVE);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<std::byte*>(start);
  length_ = length;
}

void ByteQueue::push(std::span<const std::byte> more) {
  if (more.empty()) return;
  if (end_ + more.size() >= length_) remap(std::max(end_ + more.size(), 2 * length_));
  std::memcpy(mapping_ + end_, more.data(), more.size());
  end_ += more.size();
}

void ByteQueue::pop(std::size_t count) {
  if (count == 0) return;
  begin_ += count;
  const std::size_t left = end_ - begin_;
  if (left <= std::min(begin_, kShortQueue)) {
    std::memmove(mapping_, mapping_ + begin_, left);
    begin_ = 0;
    end_ = left;
  } else if (begin_ >= kShortQueue) {
    const std::size_t passed = begin_ / kQueueUnit * kQueueUnit;
    ::munmap(mapping_, passed);
    mapping_ += passed;
    length_ -= passed;
    begin_ -= passed;
    end_ -= passed;
  }
}

void ByteQueue::trim() {
  if (length_ > end_ + (2 * kShortQueue)) remap(end_ + kShortQueue);
}

}  // namespace holm::os
