#include "kernel/host/grants.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace holm::kernel {

void Grants::add(std::uint32_t id, const os::Segment& segment, bool writable) {
  if (std::ranges::count(grants_, id, &Grant::id) == 0) grants_.push_back({id, &segment, writable});
}

void Grants::begin_process(pid_t pid) {
  for (Grant& grant : grants_) grant.announced_size = 0;
  address_space_ = os::AddressSpace(pid);
}

void Grants::announce(google::protobuf::RepeatedPtrField<v1::Segment>& segments) {
  for (Grant& grant : grants_) {
    const std::uint64_t size = grant.segment->size();
    if (std::exchange(grant.announced_size, size) == size) continue;
    static std::atomic<std::uint64_t> versions;
    version_ = ++versions;
    v1::Segment& segment = *segments.Add();
    segment.set_id(grant.id);
    segment.set_path(grant.segment->path());
    segment.set_size(size);
    segment.set_writable(grant.writable);
  }
}

void Grants::list(google::protobuf::RepeatedPtrField<v1::Segment>& segments) const {
  for (const Grant& grant : grants_) {
    v1::Segment& segment = *segments.Add();
    segment.set_id(grant.id);
    segment.set_size(grant.segment->size());
    segment.set_writable(grant.writable);
  }
}

std::optional<std::string> Grants::find_excess_mapping() {
  if (!address_space_.has_changed_size()) return std::nullopt;
  for (const auto& [name, inode, is_writable] : address_space_.segments()) {
    const auto grant =
        std::ranges::find(grants_, inode, [](const Grant& each) { return each.segment->inode(); });
    if (grant == grants_.end()) return "mapped " + name + ", which it did not declare";
    if (is_writable && !grant->writable)
      return "mapped " + name + " for writing, and may only read it";
  }
  return std::nullopt;
}

}  // namespace holm::kernel
