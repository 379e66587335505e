#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace boost::interprocess {
class mapped_region;
}

namespace holm::detail {

/// The shared memory that this process has mapped, by segment id.
///
/// Each mapping reaches well past the end of its file. The file can then grow without a system call
/// here, and a loop that overruns it meets SIGBUS before it meets a neighbour.
class Segments {
 public:
  Segments();
  ~Segments();

  /// Takes note of a new or grown segment, which may move. Throws std::runtime_error on failure.
  void update(std::uint32_t id, const std::string& path, std::uint64_t size, bool writable);

  /// Null if the kernel has not sent the segment.
  [[nodiscard]] std::byte* base(std::uint32_t id) const {
    return id < mappings_.size() ? mappings_[id].base : nullptr;
  }

 private:
  struct Mapping {
    std::unique_ptr<boost::interprocess::mapped_region> region;
    std::byte* base = nullptr;
    std::string path;
    bool writable = false;
  };

  std::vector<Mapping> mappings_;
};

}  // namespace holm::detail
