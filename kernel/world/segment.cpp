#include "kernel/world/segment.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <stdexcept>

#include "absl/strings/str_cat.h"

namespace holm::ecs {
namespace {

namespace ipc = boost::interprocess;

constexpr std::size_t kLongestName = 200;

std::uint64_t page() { return ipc::mapped_region::get_page_size(); }
std::uint64_t round_up_to_page(std::uint64_t size) { return (size + page() - 1) / page() * page(); }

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
  // Neighbouring mappings a power of two apart compete for the same cache sets.
  const std::uint64_t stagger = page() * 521 * (1 + (file_.get() % 61));
  const ipc::file_mapping mapping(path().c_str(), ipc::read_write);
  region_ = std::make_unique<ipc::mapped_region>(mapping, ipc::read_write, 0, kMaxSize + stagger);
  data_ = static_cast<std::byte*>(region_->get_address());

  const int against_writes = sharing == Sharing::kSealed ? F_SEAL_FUTURE_WRITE : 0;
  checked(::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL | against_writes), "seal");
}

Segment::~Segment() = default;

std::string Segment::path() const {
  return absl::StrCat("/proc/", ::getpid(), "/fd/", file_.get());
}

void Segment::resize(std::uint64_t size) {
  if (size > kMaxSize) throw std::length_error("a shared-memory segment is full");
  size_ = round_up_to_page(std::min(std::max(size, size_ + (size_ / 8)), kMaxSize));
  // The seal refuses this if a plugin has made the file longer, which does no harm.
  if (::ftruncate(file_.get(), static_cast<off_t>(size_)) < 0 && errno != EPERM) {
    checked(-1, "ftruncate");
  }
}

void Segment::release(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t begin = round_up_to_page(offset);
  const std::uint64_t end = (offset + size) / page() * page();
  if (sharing_ == Sharing::kSealed || begin >= end) return;
  checked(::madvise(data_ + begin, end - begin, MADV_REMOVE), "madvise");
}

void Segment::populate(std::uint64_t offset, std::uint64_t size) {
  constexpr int kPopulateWrite = 23;  // glibc has the name MADV_POPULATE_WRITE only since 2.35.
  const std::uint64_t begin = offset / page() * page();
  ::madvise(data_ + begin, offset + size - begin, kPopulateWrite);
}

std::uint64_t Segment::resident() const {
  return static_cast<std::uint64_t>(status_of(file_).st_blocks) * S_BLKSIZE;
}

}  // namespace holm::ecs
