#include "kernel/world/storage/range_allocator.hpp"

namespace holm::ecs {

Range RangeAllocator::allocate_between(std::uint64_t least, std::uint64_t most) {
  most = aligned(most);
  const auto fit = sizes_and_offsets_.lower_bound({aligned(least), 0});
  if (fit == sizes_and_offsets_.end()) return {std::exchange(end_, end_ + most), most};
  const Range gap = take_gap(size_at_offset_.find(fit->second));
  if (gap.size > most) add_gap({gap.offset + most, gap.size - most});
  return {gap.offset, std::min(gap.size, most)};
}

void RangeAllocator::free(Range range) {
  range.size = aligned(range.size);
  const auto next = size_at_offset_.find(range.offset + range.size);
  if (next != size_at_offset_.end()) range.size += take_gap(next).size;

  if (auto previous = size_at_offset_.lower_bound(range.offset);
      previous != size_at_offset_.begin()) {
    --previous;
    if (previous->first + previous->second == range.offset) {
      const Range gap = take_gap(previous);
      range = {gap.offset, gap.size + range.size};
    }
  }

  if (range.offset + range.size == end_) {
    end_ = range.offset;
  } else {
    add_gap(range);
  }
}

void RangeAllocator::add_gap(Range gap) {
  size_at_offset_.emplace(gap.offset, gap.size);
  sizes_and_offsets_.emplace(gap.size, gap.offset);
}

Range RangeAllocator::take_gap(Gaps::iterator gap) {
  const Range range{gap->first, gap->second};
  sizes_and_offsets_.erase({range.size, range.offset});
  size_at_offset_.erase(gap);
  return range;
}

}  // namespace holm::ecs
