// The room for the strings and lists that this process makes.
//
// Those made before the first run, such as constants and defaults, wait in private memory. Every
// run begins by copying them to the start of its room, so their handles stay good.
#pragma once

#include <cstddef>
#include <span>

namespace holm::detail {

/// `room` starts at the start of the outbox. `heap` is the kernel's.
void begin_local_heap(std::span<std::byte> room, const std::byte* heap);

}  // namespace holm::detail
