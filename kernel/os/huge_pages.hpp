#pragma once

#include <sys/mman.h>

#include <memory>
#include <string>

namespace holm::os {

/// Most of the time for which a large snapshot or migration holds up the game goes to page faults.
inline void reserve_huge_pages(std::string& text, std::size_t size) {
  constexpr std::size_t kHugePage = 2U << 20U;
  text.reserve(size);
  void* start = text.data();
  if (std::align(kHugePage, kHugePage, start, size) != nullptr) {
    ::madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace holm::os
