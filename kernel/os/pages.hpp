// The pages of memory.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <memory>
#include <string>

namespace holm::os {

inline constexpr std::size_t kHugePage = 2U << 20U;
/// glibc has the name MADV_POPULATE_WRITE only since 2.35. Before Linux 5.14 it does nothing.
inline constexpr int kPopulateWrite = 23;

inline std::uint64_t page() { return static_cast<std::uint64_t>(::getpagesize()); }
inline std::uint64_t round_down_to_page(std::uint64_t size) { return size / page() * page(); }
inline std::uint64_t round_up_to_page(std::uint64_t size) {
  return round_down_to_page(size + page() - 1);
}

/// Most of the time for which a large snapshot or migration holds up the game goes to page faults.
inline void reserve_huge_pages(std::string& text, std::size_t size) {
  text.reserve(size);
  void* start = text.data();
  if (std::align(kHugePage, kHugePage, start, size) != nullptr) {
    ::madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace holm::os
