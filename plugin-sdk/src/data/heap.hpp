// The local heap: the strings and lists that runs make, and the arrays that they pass.
//
// Those made before the first run, such as constants, defaults and options, stay in private memory,
// where any thread can read them. Every run begins by copying them to the start of the outbox, so
// that their handles are valid for the kernel too.
#pragma once

#include <cstddef>
#include <span>

namespace holm::detail {

/// `buffer` starts at the start of the outbox.
void begin_local_heap(std::span<std::byte> buffer);

/// Whether nothing was allocated since then.
bool is_local_heap_unused();

struct Array {
  std::size_t offset;  ///< In the outbox; a multiple of 64.
  std::byte* bytes;
};

/// Lasts until the run ends. Throws std::length_error when the local heap is full.
Array allocate_array(std::size_t size);

/// Frees what the run allocates while it lives.
class LocalHeapMark {
 public:
  LocalHeapMark();
  LocalHeapMark(const LocalHeapMark&) = delete;
  LocalHeapMark& operator=(const LocalHeapMark&) = delete;
  ~LocalHeapMark();

 private:
  std::size_t used_;
};

/// Whether the calling thread's strings and lists go here, and not to the post heap. The main
/// thread begins with true, and every other with false.
void use_local_heap(bool wanted);
bool uses_local_heap();

}  // namespace holm::detail
