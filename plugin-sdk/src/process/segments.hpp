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

  /// Maps a message's new or grown segments. One that moves stays at its old address too,
  /// until drop_old_mappings(). Throws std::runtime_error on failure.
  template <class Messages>
  void update(const Messages& segments) {
    for (const auto& one : segments) update(one.id(), one.path(), one.size(), one.writable());
  }
  void drop_old_mappings();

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

  void update(std::uint32_t id, const std::string& path, std::uint64_t size, bool writable);

  std::vector<Mapping> mappings_;
  std::vector<std::unique_ptr<boost::interprocess::mapped_region>> old_mappings_;
};

}  // namespace holm::detail
