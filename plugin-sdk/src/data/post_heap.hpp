// The post heap: strings and lists that are made outside runs, by a backend, or on a plugin's own
// threads. Their handles mean nothing to the kernel; a post copies the bytes.
//
// A thread's are freed when it makes one after it has posted, so that a value may be posted many
// times and a thread that posts for ever needs no more memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "holm/data/detail/heap.hpp"

namespace holm::detail {

/// Marks a local handle whose other bits are a serial number. No offset in the outbox has it.
inline constexpr std::uint32_t kPostBit = layout::kLocalBit >> 1U;

constexpr bool is_for_posts(layout::Handle handle) { return (handle.at & kPostBit) != 0; }

Allocation allocate_for_posts(std::size_t size);

/// Throws std::logic_error if it has been freed.
const std::byte* resolve_for_posts(layout::Handle handle);

void mark_posted();

}  // namespace holm::detail
