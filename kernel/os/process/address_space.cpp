#include "kernel/os/process/address_space.hpp"

#include <fcntl.h>

#include <array>
#include <charconv>
#include <fstream>
#include <sstream>

#include "kernel/os/segment.hpp"

namespace holm::os {

AddressSpace::AddressSpace(pid_t pid)
    : folder_("/proc/" + std::to_string(pid)),
      sizes_(::open((folder_ + "/statm").c_str(), O_RDONLY | O_CLOEXEC)) {}

bool AddressSpace::has_changed_size() {
  std::array<char, 32> text{};
  std::uint64_t pages = 0;
  if (::pread(sizes_.get(), text.data(), text.size(), 0) <= 0) return false;
  std::from_chars(text.data(), text.data() + text.size(), pages);
  return std::exchange(pages_, pages) != pages;
}

std::vector<AddressSpace::Mapping> AddressSpace::segments() const {
  std::vector<Mapping> mappings;
  std::ifstream maps(folder_ + "/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::size_t prefix = line.find(Segment::kMapsPrefix);
    if (prefix == std::string::npos) continue;
    std::string permissions;
    std::string unused;
    std::uint64_t inode = 0;
    std::istringstream(line) >> unused >> permissions >> unused >> unused >> inode;
    const std::size_t name_at = prefix + Segment::kMapsPrefix.size();
    mappings.push_back({line.substr(name_at, line.rfind(" (deleted)") - name_at), inode,
                        permissions[1] == 'w' && permissions[3] == 's'});
  }
  return mappings;
}

}  // namespace holm::os
