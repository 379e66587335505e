// Bytes that leave in the order in which they came, and lie in one piece meanwhile.
//
// A long queue takes no more memory than it holds: it is a mapping of its own, which gives up pages
// at the front and grows at the back without a copy.
#pragma once

#include <cstddef>
#include <span>

namespace holm::os {

class ByteQueue {
 public:
  ByteQueue() = default;
  ByteQueue(ByteQueue&& other) noexcept { swap(other); }
  ByteQueue& operator=(ByteQueue&& other) noexcept {
    swap(other);
    return *this;
  }
  ~ByteQueue();

  /// Valid until the next change.
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {mapping_ + begin_, end_ - begin_};
  }

  void push(std::span<const std::byte> more);
  void pop(std::size_t count);
  /// Gives back the room behind its end. Until then that is kept, since taking it again is slow.
  void trim();

 private:
  void swap(ByteQueue& other) noexcept;
  void remap(std::size_t length);

  std::byte* mapping_ = nullptr;
  std::size_t length_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace holm::os
