#include "local_heap.hpp"

#include <atomic>
#include <cstring>
#include <stdexcept>
#include <string>

#include "holm/detail/heap.hpp"
#include "holm/layout/command.hpp"
#include "holm/string.hpp"

namespace holm {
namespace detail {
namespace {

// Constant-initialised, since a plugin's globals may make strings before main() begins. Pages that
// are never touched cost nothing.
alignas(layout::kHandleUnit) std::byte constants[std::size_t{16} << 20U];
std::size_t constants_size = 0;
std::size_t capacity = sizeof(constants);
std::atomic<std::size_t> used = 0;

std::string mebibytes(std::size_t size) { return std::to_string(size >> 20U) + " MiB"; }

}  // namespace

const std::byte* kernel_heap = nullptr;
std::byte* local_heap = constants;

void begin_local_heap(std::span<std::byte> room, const std::byte* heap) {
  if (local_heap == constants) constants_size = used;
  std::memcpy(room.data(), constants, constants_size);
  local_heap = room.data();
  kernel_heap = heap;
  capacity = room.size();
  used.store(constants_size, std::memory_order_relaxed);
}

Allocation allocate(std::size_t size) {
  if (size == 0) return {{}, local_heap};
  if (size > layout::kMaxHandleSize) {
    throw std::length_error("a string or list of " + std::to_string(size) +
                            " bytes is over the limit of " + mebibytes(layout::kMaxHandleSize));
  }
  const std::size_t offset = used.fetch_add(layout::padded(size), std::memory_order_relaxed);
  if (offset + size > capacity) {
    used.fetch_sub(layout::padded(size), std::memory_order_relaxed);
    throw std::length_error("new strings and lists may take " + mebibytes(capacity) +
                            (local_heap == constants ? " before the first run" : " in one run"));
  }
  return {layout::local_handle(offset, static_cast<std::uint32_t>(size)), local_heap + offset};
}

}  // namespace detail

layout::Handle String::store(std::string_view text) {
  const detail::Allocation room = detail::allocate(text.size());
  text.copy(reinterpret_cast<char*>(room.bytes), text.size());
  return room.handle;
}

}  // namespace holm
