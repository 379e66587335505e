#include "kernel/host/grants.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <fstream>
#include <sstream>

#include "absl/strings/str_cat.h"

namespace holm::kernel {

void Grants::add(std::uint32_t id, const ecs::Segment& segment, bool writable) {
  if (std::ranges::count(grants_, id, &Grant::id) == 0) grants_.push_back({id, &segment, writable});
}

void Grants::begin_process(pid_t pid) {
  for (Grant& grant : grants_) grant.announced_size = 0;
  process_folder_ = absl::StrCat("/proc/", pid);
  sizes_ = ecs::Descriptor(::open((process_folder_ + "/statm").c_str(), O_RDONLY | O_CLOEXEC));
  checked_pages_ = 0;
}

void Grants::announce(google::protobuf::RepeatedPtrField<v1::Segment>& segments) {
  for (Grant& grant : grants_) {
    const std::uint64_t size = grant.segment->size();
    if (std::exchange(grant.announced_size, size) == size) continue;
    static std::atomic<std::uint64_t> editions;
    edition_ = ++editions;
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

std::optional<std::string> Grants::find_overreach() {
  std::array<char, 32> text{};
  std::uint64_t pages = 0;
  if (::pread(sizes_.get(), text.data(), text.size(), 0) <= 0) return std::nullopt;
  std::from_chars(text.data(), text.data() + text.size(), pages);
  if (std::exchange(checked_pages_, pages) == pages) return std::nullopt;

  std::ifstream maps(process_folder_ + "/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::size_t prefix = line.find(ecs::Segment::kMapsPrefix);
    if (prefix == std::string::npos) continue;
    std::string permissions;
    std::string unused;
    std::uint64_t inode = 0;
    std::istringstream(line) >> unused >> permissions >> unused >> unused >> inode;
    const std::size_t name_at = prefix + ecs::Segment::kMapsPrefix.size();
    const std::string name = line.substr(name_at, line.rfind(" (deleted)") - name_at);

    const auto grant =
        std::ranges::find(grants_, inode, [](const Grant& each) { return each.segment->inode(); });
    if (grant == grants_.end()) return "mapped " + name + ", which it did not declare";
    const bool can_write = permissions[1] == 'w' && permissions[3] == 's';
    if (can_write && !grant->writable)
      return "mapped " + name + " for writing, and may only read it";
  }
  return std::nullopt;
}

}  // namespace holm::kernel
