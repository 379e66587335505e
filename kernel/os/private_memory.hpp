// Memory of this process alone, which can grow. It may move as it does.
#pragma once

#include <cstddef>
#include <cstdint>

namespace holm::os {

class PrivateMemory {
 public:
  PrivateMemory() = default;
  PrivateMemory(const PrivateMemory&) = delete;
  PrivateMemory& operator=(const PrivateMemory&) = delete;
  ~PrivateMemory();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Makes it at least `size` bytes. New ones are zero.
  void grow(std::uint64_t size) {
    if (size > size_) resize(size);
  }
  /// Returns the whole pages in a range to the system; they read as zero afterwards.
  void release(std::uint64_t offset, std::uint64_t size);
  /// Takes the pages of a range at once, which is cheaper than a fault for each.
  void populate(std::uint64_t offset, std::uint64_t size);
  /// The memory that it takes now.
  [[nodiscard]] std::uint64_t resident() const;

 private:
  void resize(std::uint64_t size);

  std::byte* data_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace holm::os
