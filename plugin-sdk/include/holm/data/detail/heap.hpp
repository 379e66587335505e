// Where the bytes of strings and lists are.
#pragma once

#include <cstddef>

#include "holm/layout/handle.hpp"

namespace holm::detail {

/// What the kernel's handles count from. What it pointed at stays mapped until the run ends.
extern const std::byte* kernel_heap;

const std::byte* resolve_local(layout::Handle handle);

inline const std::byte* resolve(layout::Handle handle) {
  return layout::is_local(handle) ? resolve_local(handle) : kernel_heap + layout::offset_of(handle);
}

struct Allocation {
  layout::Handle handle;
  std::byte* bytes;
};

/// Memory that lasts as long as holm::String says. Any thread may call it.
/// Throws std::length_error past layout::kMaxHandleSize, or when the local heap is full.
Allocation allocate(std::size_t size);

}  // namespace holm::detail
