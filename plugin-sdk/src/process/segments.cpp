#include "process/segments.hpp"

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <stdexcept>
#include <utility>

#include "holm/data/detail/heap.hpp"
#include "holm/v1/plugin.pb.h"

namespace holm::detail {
namespace {

namespace ipc = boost::interprocess;

/// The least that a mapping reaches past its file.
constexpr std::uint64_t kGuardSize = std::uint64_t{16} << 20U;
constexpr std::uint64_t kMinGrowth = std::uint64_t{64} << 20U;

/// Mappings lie next to each other, and a loop over two that are a large power of two apart is
/// slowed by aliasing in the processor. An odd number of pages that varies with the id avoids that.
std::uint64_t alias_padding(std::uint32_t id) {
  return ((2 * ((id * 37ULL) % 256)) + 1) * ipc::mapped_region::get_page_size();
}

}  // namespace

Segments::Segments() = default;
Segments::~Segments() = default;

void Segments::update(std::uint32_t id, const std::string& path, std::uint64_t size,
                      bool writable) {
  if (id >= mappings_.size()) mappings_.resize(id + std::size_t{1});
  Mapping& mapping = mappings_[id];
  if (mapping.region && mapping.path == path && mapping.writable == writable &&
      size + kGuardSize <= mapping.region->get_size()) {
    return;
  }

  const std::uint64_t length = size + std::max(size, kMinGrowth) + kGuardSize + alias_padding(id);
  const ipc::mode_t mode = writable ? ipc::read_write : ipc::read_only;
  try {
    const ipc::file_mapping file(path.c_str(), mode);
    if (mapping.region) old_mappings_.push_back(std::move(mapping.region));
    mapping.region = std::make_unique<ipc::mapped_region>(file, mode, 0, length);
  } catch (const ipc::interprocess_exception& error) {
    throw std::runtime_error("cannot map the shared memory at " + path + ": " + error.what());
  }
  mapping.base = static_cast<std::byte*>(mapping.region->get_address());
  mapping.path = path;
  mapping.writable = writable;
  if (id == v1::SEGMENT_HEAP) kernel_heap = mapping.base;
}

void Segments::drop_old_mappings() { old_mappings_.clear(); }

}  // namespace holm::detail
