// Pieces of bytes in a segment, each kept once, and freed by marking and sweeping.
//
// A piece follows a header with its size. No plugin can write the segment, but a handle may point
// anywhere in it, so a bit for each unit says where pieces begin.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "holm/layout/handle.hpp"
#include "kernel/os/segment.hpp"
#include "kernel/world/storage/range_allocator.hpp"

namespace holm::ecs {

using layout::Handle;
using Bytes = std::span<const std::byte>;

class BlobStore {
 public:
  /// `bytes` is not empty. Another process may be writing to it.
  Handle intern(Bytes bytes);
  /// Empty for a handle that is not in use.
  [[nodiscard]] Bytes read(Handle handle) const {
    const bool is_used =
        has_bit(starts_, handle.at) && size_at(segment_.data(), handle.at) == handle.size;
    return is_used ? Bytes(segment_.data() + layout::offset_of(handle), handle.size) : Bytes();
  }

  /// Keeps it through the next sweep. False if it is marked already, or not in use.
  bool mark(Handle handle);
  /// Frees all that was not marked since the last sweep.
  void sweep();

  [[nodiscard]] const os::Segment& segment() const { return segment_; }
  /// By the pieces, without their headers.
  [[nodiscard]] std::uint64_t used() const { return used_; }
  [[nodiscard]] std::uint64_t extent() const { return ranges_.end(); }

 private:
  using Bits = std::vector<std::uint64_t>;  // One for each Handle::at.

  struct Entry {
    std::uint32_t at;
    std::uint32_t hash;
  };
  struct Content {
    Bytes bytes;
    std::uint32_t hash;
    const std::byte* segment;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const auto& key) const {
      return (key.hash * layout::kRandomStep) >> 16U;
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(Entry left, Entry right) const { return left.at == right.at; }
    bool operator()(Entry entry, const Content& content) const;
  };

  static bool has_bit(const Bits& bits, std::uint32_t at) {
    return at / 64 < bits.size() && ((bits[at / 64] >> (at % 64)) & 1U) != 0;
  }
  static std::uint64_t size_at(const std::byte* segment, std::uint32_t at) {
    return reinterpret_cast<const std::uint64_t*>(segment)[at - 1];
  }
  [[nodiscard]] Content content_of(Bytes bytes) const;
  void find_room(std::uint64_t size);
  void give_back_room();

  os::Segment segment_{"heap", os::Segment::Sharing::kSealed};
  RangeAllocator ranges_{layout::kHandleUnit};
  Range room_;  // Allocated, and filled from its start.
  Bits starts_;
  Bits marks_;
  absl::flat_hash_set<Entry, Hash, Equal> by_content_;
  std::uint64_t used_ = 0;
};

}  // namespace holm::ecs
