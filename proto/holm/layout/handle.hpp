// Strings and lists. A field holds a handle; the bytes are immutable and live elsewhere.
//
// A handle that the kernel wrote points into SEGMENT_HEAP, and a run may copy it to any field of
// the same shape. To make a new string or list, a run puts its bytes anywhere in SEGMENT_OUTBOX and
// stores a *local* handle, which the kernel replaces when the run ends. The elements of a list may
// hold handles of both sorts. In a message, local handles point into that message's `heap`.
#pragma once

#include <cstdint>

#include "holm/layout/constants.hpp"

namespace holm::layout {

/// All zero is the empty string or list; so is any handle of size 0.
struct Handle {
  std::uint32_t at = 0;    ///< The offset in units of kHandleUnit, plus kLocalBit if local.
  std::uint32_t size = 0;  ///< In bytes. Text has no terminator.

  friend constexpr bool operator==(Handle, Handle) = default;
};
static_assert(sizeof(Handle) == 8 && alignof(Handle) == 4);

constexpr bool is_local(Handle handle) { return (handle.at & kLocalBit) != 0; }
constexpr std::uint64_t offset_of(Handle handle) { return (handle.at & ~kLocalBit) * kHandleUnit; }

/// `offset` is a multiple of kHandleUnit.
constexpr Handle local_handle(std::uint64_t offset, std::uint32_t size) {
  return {static_cast<std::uint32_t>(offset / kHandleUnit) | kLocalBit, size};
}

}  // namespace holm::layout
