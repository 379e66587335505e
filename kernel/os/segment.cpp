#include "kernel/os/segment.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <stdexcept>

#include "kernel/os/io.hpp"
#include "kernel/os/pages.hpp"

namespace holm::os {
namespace {

constexpr std::size_t kLongestName = 200;
constexpr std::uint64_t kSmallestMapping = 1U << 20U;
// Each page faults once more in a new mapping, so those should be few.
constexpr std::uint64_t kMappingGrowth = 4;

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  checked(::fstat(file.get(), &status), "fstat");
  return status;
}

}  // namespace

Segment::Segment(const std::string& name, Sharing sharing)
    : file_(checked(::memfd_create(("holm:" + name.substr(0, kLongestName)).c_str(),
                                   MFD_CLOEXEC | MFD_ALLOW_SEALING),
                    "memfd_create")),
      sharing_(sharing),
      inode_(status_of(file_).st_ino) {
  resize(1);
  const int against_writes = sharing == Sharing::kSealed ? F_SEAL_FUTURE_WRITE : 0;
  checked(::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL | against_writes), "seal");
}

Segment::~Segment() {
  for (const std::span mapping : mappings_) ::munmap(mapping.data(), mapping.size());
}

std::string Segment::path() const { return shared_path(file_); }

void Segment::resize(std::uint64_t size) {
  if (size > kMaxSize) throw std::length_error("a shared-memory segment is full");
  size_ = round_up_to_page(std::min(std::max(size, size_ + (size_ / 8)), kMaxSize));
  // The seal refuses this if a plugin has made the file longer, which does no harm.
  if (::ftruncate(file_.get(), static_cast<off_t>(size_)) < 0 && errno != EPERM) {
    checked(-1, "ftruncate");
  }
  const std::uint64_t mapped = mappings_.empty() ? 0 : mappings_.back().size();
  if (size_ <= mapped) return;
  // Neighbouring mappings a power of two apart compete for the same cache sets.
  const std::uint64_t stagger = page() * (1 + (2 * (file_.get() * 37 % 128)));
  map(std::max({size_, kSmallestMapping, std::min(mapped * kMappingGrowth, kMaxSize)}) + stagger);
}

// A sealed file allows no new mapping for writing, but it allows a longer copy of one.
void Segment::map(std::uint64_t length) {
  void* const start =
      data_ == nullptr ? ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)
                       : ::mremap(data_, 0, length, MREMAP_MAYMOVE);
  checked(start == MAP_FAILED ? -1 : 0, "mapping shared memory");
  // The pages stay in the file, and are not counted twice.
  if (data_ != nullptr) ::madvise(data_, mappings_.back().size(), MADV_DONTNEED);
  data_ = mappings_.emplace_back(static_cast<std::byte*>(start), length).data();
}

void Segment::release(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t begin = round_up_to_page(offset);
  const std::uint64_t end = round_down_to_page(offset + size);
  if (sharing_ == Sharing::kSealed || begin >= end) return;
  checked(::madvise(data_ + begin, end - begin, MADV_REMOVE), "madvise");
}

void Segment::populate(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t begin = round_down_to_page(offset);
  ::madvise(data_ + begin, offset + size - begin, kPopulateWrite);
}

std::uint64_t Segment::resident() const {
  return static_cast<std::uint64_t>(status_of(file_).st_blocks) * S_BLKSIZE;
}

}  // namespace holm::os
