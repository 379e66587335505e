// One piece of shared memory: a memfd that can grow and never shrinks.
//
// It has no name in any file system, so it is gone with the last process that holds it. When it
// outgrows its mapping it gets a larger one, and the old one stays, so addresses in it stay valid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kernel/os/descriptor.hpp"

namespace holm::os {

class Segment {
 public:
  /// Growing past this throws. The world's own limit stops well short of it.
  static constexpr std::uint64_t kMaxSize = std::uint64_t{16} << 30U;

  /// What /proc/PID/maps shows before the name of every segment.
  static constexpr std::string_view kMapsPrefix = "/memfd:holm:";

  /// Whether another process can map it for writing.
  enum class Sharing { kWritable, kSealed };

  Segment(const std::string& name, Sharing sharing);
  ~Segment();
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t inode() const { return inode_; }

  /// What another process opens to map it.
  [[nodiscard]] std::string path() const;

  template <typename T>
  [[nodiscard]] T* as(std::uint64_t offset = 0) const {
    return reinterpret_cast<T*>(data_ + offset);
  }

  /// Makes it at least `size` bytes. The file stays close to what is needed, since touching memory
  /// past its end is what stops a plugin's overrun.
  void grow(std::uint64_t size) {
    if (size > size_) resize(size);
  }

  /// Returns the whole pages in a range to the system; they read as zero afterwards. Linux does not
  /// allow that for a sealed segment, which keeps its pages for reuse.
  void release(std::uint64_t offset, std::uint64_t size);
  /// Takes the pages of a range at once, which is cheaper than a fault for each. Before Linux 5.14
  /// it does nothing.
  void populate(std::uint64_t offset, std::uint64_t size);

  /// The memory that it takes now.
  [[nodiscard]] std::uint64_t resident() const;

 private:
  void resize(std::uint64_t size);
  void map(std::uint64_t length);

  Descriptor file_;
  Sharing sharing_;
  std::vector<std::span<std::byte>> mappings_;  // Each of the whole file, the largest last.
  std::byte* data_ = nullptr;
  std::uint64_t size_ = 0;
  std::uint64_t inode_ = 0;
};

}  // namespace holm::os
