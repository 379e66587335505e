#include "kernel/world/storage/column_store.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace holm::ecs {
namespace {

constexpr std::uint64_t kColumnAlignment = 64;

// The copy is read only after a fault. Sending a large one past the cache leaves the cache to the
// columns that the next run needs.
void copy_uncached(std::byte* to, const std::byte* from, std::size_t size) {
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t kWorthStreaming = 256U << 10U;
  if (size >= kWorthStreaming) {
    for (; done + kColumnAlignment <= size; done += kColumnAlignment) {
      const auto* source = reinterpret_cast<const __m128i*>(from + done);
      auto* target = reinterpret_cast<__m128i*>(to + done);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) _mm_stream_si128(target + i, _mm_load_si128(source + i));
    }
    _mm_sfence();
  }
#endif
  std::memcpy(to + done, from + done, size - done);
}

// A size that the compiler knows makes each row a few instructions, so that many wait for memory at
// once.
template <std::size_t Size>
void copy_rows(std::byte* to, const std::byte* from, std::span<const std::uint32_t> rows,
               std::size_t size = Size) {
  for (const std::size_t row : rows)
    std::memcpy(to + (row * size), from + (row * size), Size == 0 ? size : Size);
}

}  // namespace

ColumnStore::ColumnStore(const std::string& name, std::uint32_t value_size,
                         os::Segment::Sharing sharing)
    : value_size_(value_size), shared_(name, sharing), ranges_(kColumnAlignment) {}

void ColumnStore::keep_copy() {
  if (copy_) return;
  copy_.emplace().grow(std::max<std::uint64_t>(extent(), 1));
  std::memcpy(copy_->data(), shared_.data(), extent());
}

std::uint64_t ColumnStore::allocate(std::uint32_t rows) {
  const std::uint64_t offset = ranges_.allocate(std::uint64_t{rows} * value_size_);
  shared_.grow(extent());
  if (copy_) copy_->grow(extent());
  return offset;
}

void ColumnStore::free(std::uint64_t offset, std::uint32_t rows) {
  ranges_.free({offset, std::uint64_t{rows} * value_size_});
  has_spare_ = true;
}

void ColumnStore::trim() {
  if (!std::exchange(has_spare_, false)) return;
  const auto release = [&](auto& segment) {
    for (const auto& [offset, size] : ranges_.gaps()) segment.release(offset, size);
    if (segment.size() > extent()) segment.release(extent(), segment.size() - extent());
  };
  release(shared_);
  if (copy_) release(*copy_);
}

void ColumnStore::free_all() { ranges_ = RangeAllocator(kColumnAlignment); }

void ColumnStore::populate(std::uint64_t offset, std::uint32_t rows) {
  const std::uint64_t size = std::uint64_t{rows} * value_size_;
  shared_.populate(offset, size);
  if (copy_) copy_->populate(offset, size);
}

void ColumnStore::commit(std::uint64_t offset, std::uint32_t rows) {
  if (copy_) copy_uncached(copy_->data() + offset, live(offset), std::size_t{rows} * value_size_);
}

void ColumnStore::commit(std::uint64_t offset, std::span<const std::uint32_t> rows) {
  if (!copy_) return;
  std::byte* const to = copy_->data() + offset;
  switch (value_size_) {
    case 4:
      return copy_rows<4>(to, live(offset), rows);
    case 8:
      return copy_rows<8>(to, live(offset), rows);
    case 12:
      return copy_rows<12>(to, live(offset), rows);
    case 16:
      return copy_rows<16>(to, live(offset), rows);
    default:
      return copy_rows<0>(to, live(offset), rows, value_size_);
  }
}

void ColumnStore::restore(std::uint64_t offset, std::uint32_t rows) {
  if (copy_) std::memcpy(live(offset), copy_->data() + offset, std::size_t{rows} * value_size_);
}

}  // namespace holm::ecs
