// Where the bytes of strings and lists are.
#pragma once

#include <cstddef>

#include "holm/layout/handle.hpp"

namespace holm::detail {

/// What the kernel's handles and local handles count from. Neither moves during a run.
extern const std::byte* kernel_heap;
extern std::byte* local_heap;

inline const std::byte* resolve(layout::Handle handle) {
  return (layout::is_local(handle) ? local_heap : kernel_heap) + layout::offset_of(handle);
}

struct Allocation {
  layout::Handle handle;
  std::byte* bytes;
};

/// Room that lasts until the run ends or, before the first run, for good. Any thread may call it.
/// Throws std::length_error past layout::kMaxHandleSize, or when the run's room is used up.
Allocation allocate(std::size_t size);

}  // namespace holm::detail
