// Clears up after the kernel, however the kernel ends.
//
// A small process waits on a pipe that only the kernel holds. When the pipe closes it kills every
// plugin's process group and removes the runtime folder. A plugin that hangs, or is stopped, would
// not notice the end of its stream by itself.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>

#include "kernel/os/descriptor.hpp"

namespace holm::os {

class Reaper {
 public:
  /// Also makes this process the parent of any orphan below it, so that it can reap whole groups.
  Reaper();
  ~Reaper();
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;

  /// Only this user can enter it, and its path is short enough for a socket.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// The groups to kill.
  void add(pid_t group);
  void remove(pid_t group);

 private:
  void send_groups();

  std::filesystem::path folder_;
  std::set<pid_t> groups_;
  Descriptor line_;
  pid_t pid_ = 0;
};

}  // namespace holm::os
