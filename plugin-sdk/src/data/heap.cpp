#include "data/heap.hpp"

#include <unistd.h>

#include <atomic>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

#include "data/post_heap.hpp"
#include "holm/data/detail/heap.hpp"
#include "holm/layout/command.hpp"

namespace holm::detail {
namespace {

// Constant-initialised, since a plugin's globals may make strings before main() begins. Pages that
// are never touched cost nothing.
alignas(layout::kHandleUnit) std::byte constants[std::size_t{16} << 20U];
std::atomic<std::size_t> constants_size = sizeof(constants);  // Shrinks to fit at the first run.
std::byte* base = constants;
std::size_t capacity = sizeof(constants);
std::atomic<std::size_t> used = 0;

thread_local std::optional<bool> thread_uses_local_heap;

std::string mebibytes(std::size_t size) { return std::to_string(size >> 20U) + " MiB"; }

std::size_t reserve_bytes(std::size_t size) {
  const std::size_t offset = used.fetch_add(layout::padded(size), std::memory_order_relaxed);
  if (offset + size > capacity) {
    used.fetch_sub(layout::padded(size), std::memory_order_relaxed);
    throw std::length_error(
        base == constants
            ? "new strings and lists may take " + mebibytes(capacity) + " before the first run"
            : "new strings, lists, arguments, answers and saved state may take " +
                  mebibytes(capacity) + " in one run");
  }
  return offset;
}

}  // namespace

const std::byte* kernel_heap = nullptr;

const std::byte* resolve_local(layout::Handle handle) {
  if (is_for_posts(handle)) return resolve_for_posts(handle);
  const std::size_t offset = layout::offset_of(handle);
  return (offset < constants_size.load(std::memory_order_relaxed) ? constants : base) + offset;
}

void begin_local_heap(std::span<std::byte> buffer) {
  if (base == constants) constants_size = used.load();
  const std::size_t size = constants_size.load(std::memory_order_relaxed);
  std::memcpy(buffer.data(), constants, size);
  base = buffer.data();
  capacity = buffer.size();
  used.store(size, std::memory_order_relaxed);
}

bool is_local_heap_unused() {
  return used.load(std::memory_order_relaxed) == constants_size.load(std::memory_order_relaxed);
}

Allocation allocate(std::size_t size) {
  if (size == 0) return {{}, constants};
  if (size > layout::kMaxHandleSize) {
    throw std::length_error("a string or list of " + std::to_string(size) +
                            " bytes is over the limit of " + mebibytes(layout::kMaxHandleSize));
  }
  if (!uses_local_heap()) return allocate_for_posts(size);
  const std::size_t offset = reserve_bytes(size);
  return {layout::local_handle(offset, static_cast<std::uint32_t>(size)), base + offset};
}

Array allocate_array(std::size_t size) {
  if (size == 0) return {0, base};
  constexpr std::size_t kAlignment = layout::kArrayAlignment;
  const std::size_t offset =
      (reserve_bytes(size + kAlignment) + kAlignment - 1) / kAlignment * kAlignment;
  return {offset, base + offset};
}

LocalHeapMark::LocalHeapMark() : used_(used) {}
LocalHeapMark::~LocalHeapMark() { used = used_; }

void use_local_heap(bool wanted) { thread_uses_local_heap = wanted; }

bool uses_local_heap() {
  if (!thread_uses_local_heap) thread_uses_local_heap = gettid() == getpid();
  return *thread_uses_local_heap;
}

}  // namespace holm::detail
