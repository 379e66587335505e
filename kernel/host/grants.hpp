// The segments that one plugin may map, and the check that it maps no more.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holm/v1/plugin.pb.h"
#include "kernel/world/descriptor.hpp"
#include "kernel/world/segment.hpp"

namespace holm::kernel {

class Grants {
 public:
  /// A grant is for good: adding an id again changes nothing.
  void add(std::uint32_t id, const ecs::Segment& segment, bool writable);

  /// A new process, which knows of no segment yet.
  void begin_process(pid_t pid);

  /// Lists the segments that the process has not heard of at their present size.
  void announce(google::protobuf::RepeatedPtrField<v1::Segment>& segments);

  /// Changes whenever announce() lists any, to a number that no other Grants has had.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }

  /// Lists them all, without their paths.
  void list(google::protobuf::RepeatedPtrField<v1::Segment>& segments) const;

  /// What the process maps beyond its grants, as a phrase. Its mappings are read only if the size
  /// of its address space has changed, which makes this cheap enough to ask after every run.
  std::optional<std::string> find_overreach();

 private:
  struct Grant {
    std::uint32_t id;
    const ecs::Segment* segment;
    bool writable;
    std::uint64_t announced_size = 0;
  };

  std::vector<Grant> grants_;
  std::string process_folder_;
  ecs::Descriptor sizes_;
  std::uint64_t checked_pages_ = 0;
  std::uint64_t edition_ = 0;
};

}  // namespace holm::kernel
