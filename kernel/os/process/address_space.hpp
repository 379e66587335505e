// Which segments another process has mapped.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "kernel/os/descriptor.hpp"

namespace holm::os {

class AddressSpace {
 public:
  struct Mapping {
    std::string name;
    std::uint64_t inode;
    bool is_writable;
  };

  AddressSpace() = default;
  explicit AddressSpace(pid_t pid);

  /// Since the last call. It costs far less than segments().
  bool has_changed_size();
  [[nodiscard]] std::vector<Mapping> segments() const;

 private:
  std::string folder_;
  Descriptor sizes_;
  std::uint64_t pages_ = 0;
};

}  // namespace holm::os
