#include "kernel/os/private_memory.hpp"

#include <algorithm>
#include <vector>

#include "kernel/os/descriptor.hpp"
#include "kernel/os/pages.hpp"

namespace holm::os {

PrivateMemory::~PrivateMemory() {
  if (data_ != nullptr) ::munmap(data_, size_);
}

void PrivateMemory::resize(std::uint64_t size) {
  size = round_up_to_page(std::max(size, size_ + (size_ / 4)));
  // Huge pages make scattered writes several times quicker, and waste up to one of them.
  const bool is_large = size >= 2 * kHugePage;
  if (is_large) size = (size + kHugePage - 1) / kHugePage * kHugePage;
  void* const start = data_ == nullptr ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                       : ::mremap(data_, size_, size, MREMAP_MAYMOVE);
  checked(start == MAP_FAILED ? -1 : 0, "mapping memory");
  data_ = static_cast<std::byte*>(start);
  size_ = size;
  ::madvise(data_, size_, MADV_DONTDUMP);
  if (is_large) ::madvise(data_, size_, MADV_HUGEPAGE);
}

void PrivateMemory::release(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t begin = round_up_to_page(offset);
  const std::uint64_t end = round_down_to_page(offset + size);
  if (begin < end) checked(::madvise(data_ + begin, end - begin, MADV_DONTNEED), "madvise");
}

void PrivateMemory::populate(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t begin = round_down_to_page(offset);
  ::madvise(data_ + begin, offset + size - begin, kPopulateWrite);
}

std::uint64_t PrivateMemory::resident() const {
  std::vector<unsigned char> pages(size_ / page());
  ::mincore(data_, size_, pages.data());
  return page() * std::ranges::count_if(pages, [](unsigned char bits) { return (bits & 1U) != 0; });
}

}  // namespace holm::os
