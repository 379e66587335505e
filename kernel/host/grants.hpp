// The segments that one plugin may map, and the check that it maps no more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holm/v1/plugin.pb.h"
#include "kernel/os/process/address_space.hpp"
#include "kernel/os/segment.hpp"

namespace holm::kernel {

class Grants {
 public:
  /// A grant is for good: adding an id again changes nothing.
  void add(std::uint32_t id, const os::Segment& segment, bool writable);

  /// A new process, which knows of no segment yet.
  void begin_process(pid_t pid);

  /// Lists the segments that the process has not heard of at their present size.
  void announce(google::protobuf::RepeatedPtrField<v1::Segment>& segments);

  /// Changes whenever announce() lists any, to a number that no other Grants has had.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Lists them all, without their paths.
  void list(google::protobuf::RepeatedPtrField<v1::Segment>& segments) const;

  /// What the process maps beyond its grants, as a phrase. Its mappings are read only if the size
  /// of its address space has changed, which makes this cheap enough to ask after every run.
  std::optional<std::string> find_excess_mapping();

 private:
  struct Grant {
    std::uint32_t id;
    const os::Segment* segment;
    bool writable;
    std::uint64_t announced_size = 0;
  };

  std::vector<Grant> grants_;
  os::AddressSpace address_space_;
  std::uint64_t version_ = 0;
};

}  // namespace holm::kernel
