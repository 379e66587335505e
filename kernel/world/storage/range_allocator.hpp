// Hands out ranges of a segment. Its state is all here, in the kernel's private memory.
#pragma once

#include <cstdint>
#include <utility>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"

namespace holm::ecs {

struct Range {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

class RangeAllocator {
 public:
  /// Offsets are multiples of `alignment`, and sizes are rounded up to it.
  explicit RangeAllocator(std::uint64_t alignment) : alignment_(alignment) {}

  /// The offset of the smallest gap that fits, or else of new space at the end.
  std::uint64_t allocate(std::uint64_t size) { return allocate_between(size, size).offset; }

  /// The same, with as much more as that gap has, up to `most`.
  Range allocate_between(std::uint64_t least, std::uint64_t most);
  void free(Range range);

  /// Nothing at or past this offset is allocated.
  [[nodiscard]] std::uint64_t end() const { return end_; }

  /// The size of the gap at each offset.
  using Gaps = absl::btree_map<std::uint64_t, std::uint64_t>;
  [[nodiscard]] const Gaps& gaps() const { return size_at_offset_; }

 private:
  [[nodiscard]] std::uint64_t aligned(std::uint64_t size) const {
    return (size + alignment_ - 1) / alignment_ * alignment_;
  }
  void add_gap(Range gap);
  Range take_gap(Gaps::iterator gap);

  std::uint64_t alignment_;
  std::uint64_t end_ = 0;
  // No gap touches another, or the end.
  Gaps size_at_offset_;
  absl::btree_set<std::pair<std::uint64_t, std::uint64_t>> sizes_and_offsets_;
};

}  // namespace holm::ecs
