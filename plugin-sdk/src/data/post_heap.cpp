#include "data/post_heap.hpp"

#include <mutex>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

namespace holm::detail {
namespace {

struct Blocks {
  std::mutex mutex;
  std::unordered_map<std::uint32_t, std::vector<std::byte>> by_handle;
  std::uint32_t serial = 0;
};

/// Never destroyed, since threads may outlive main().
Blocks& blocks() {
  static Blocks& instance = *new Blocks();
  return instance;
}

struct ThreadAllocations {
  std::vector<std::uint32_t> handles;
  bool posted = false;

  void free() {
    const std::lock_guard lock(blocks().mutex);
    for (const std::uint32_t at : handles) blocks().by_handle.erase(at);
    handles.clear();
  }
  ~ThreadAllocations() { free(); }
};

thread_local ThreadAllocations thread_allocations;

}  // namespace

Allocation allocate_for_posts(std::size_t size) {
  if (std::exchange(thread_allocations.posted, false)) thread_allocations.free();
  std::vector<std::byte> bytes(size);
  std::byte* const data = bytes.data();

  const std::lock_guard lock(blocks().mutex);
  std::uint32_t at = 0;
  while (at == 0 || blocks().by_handle.contains(at)) {
    at = layout::kLocalBit | kPostBit | (++blocks().serial % kPostBit);
  }
  blocks().by_handle[at] = std::move(bytes);
  thread_allocations.handles.push_back(at);
  return {{at, static_cast<std::uint32_t>(size)}, data};
}

const std::byte* resolve_for_posts(layout::Handle handle) {
  const std::lock_guard lock(blocks().mutex);
  const auto found = blocks().by_handle.find(handle.at);
  if (found == blocks().by_handle.end()) {
    throw std::logic_error(
        "a holm::String or holm::List that was made outside a run is used after its thread has "
        "ended, or has posted and made another; keep a std::string or a std::vector instead");
  }
  return found->second.data();
}

void mark_posted() { thread_allocations.posted = true; }

}  // namespace holm::detail
