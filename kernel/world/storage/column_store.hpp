// The memory of all the columns of one type, and the kernel's private copy of it.
//
// The copy has the same layout as the shared segment. It holds the last committed values, so it
// differs only where a run has written since.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string>

#include "kernel/os/private_memory.hpp"
#include "kernel/os/segment.hpp"
#include "kernel/world/storage/range_allocator.hpp"

namespace holm::ecs {

class ColumnStore {
 public:
  ColumnStore(const std::string& name, std::uint32_t value_size, os::Segment::Sharing sharing);

  /// From now on there is a private copy.
  void keep_copy();
  [[nodiscard]] bool has_copy() const { return copy_.has_value(); }

  /// The offset of room for `rows` values, 64-byte aligned.
  std::uint64_t allocate(std::uint32_t rows);
  void free(std::uint64_t offset, std::uint32_t rows);
  void free_all();
  /// Gives the pages of what is free back to the system.
  void trim();

  /// Readies new rows that are all about to be written.
  void populate(std::uint64_t offset, std::uint32_t rows);
  /// Writes committed values. They may come from this store, if not from the same place.
  void write(std::uint64_t offset, const std::byte* values, std::uint32_t rows) {
    const std::size_t size = std::size_t{rows} * value_size_;
    std::memcpy(live(offset), values, size);
    if (copy_) std::memcpy(copy_->data() + offset, values, size);
  }

  /// Makes the copy equal to what is shared, if there is a copy.
  void commit(std::uint64_t offset, std::uint32_t rows);
  /// The same for some rows of the column at `offset`.
  void commit(std::uint64_t offset, std::span<const std::uint32_t> rows);
  /// The other way round.
  void restore(std::uint64_t offset, std::uint32_t rows);

  [[nodiscard]] std::byte* live(std::uint64_t offset) const { return shared_.data() + offset; }
  [[nodiscard]] const std::byte* committed(std::uint64_t offset) const {
    return copy_ ? copy_->data() + offset : live(offset);
  }

  [[nodiscard]] std::uint32_t value_size() const { return value_size_; }
  [[nodiscard]] const os::Segment& segment() const { return shared_; }
  [[nodiscard]] std::uint64_t extent() const { return ranges_.end(); }
  [[nodiscard]] std::uint64_t resident() const {
    return shared_.resident() + (copy_ ? copy_->resident() : 0);
  }

 private:
  std::uint32_t value_size_;
  os::Segment shared_;
  std::optional<os::PrivateMemory> copy_;
  RangeAllocator ranges_;
  bool has_spare_ = false;
};

}  // namespace holm::ecs
