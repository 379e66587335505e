#include "kernel/os/process/reaper.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "kernel/os/process/spawn.hpp"

namespace holm::os {
namespace {

// Each line from the kernel lists all the groups that exist.
constexpr const char* kScript = R"(
trap '' INT TERM HUP
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -f "$1/socket"
rmdir "$1"
)";

}  // namespace

Reaper::Reaper() {
  checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl");
  // Not TMPDIR, which can be too long: the path of a socket holds 107 bytes.
  std::string folder = "/tmp/holm-XXXXXX";
  checked(::mkdtemp(folder.data()) == nullptr ? -1 : 0, "making a folder in /tmp");
  folder_ = folder;

  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  line_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);
  const absl::StatusOr<pid_t> pid =
      spawn({.command = {"/bin/sh", "-c", kScript, "holm-reaper", folder},
             .environment = {"PATH=/usr/bin:/bin"},
             .input = other_end.get()});
  if (!pid.ok()) throw std::runtime_error(std::string(pid.status().message()));
  pid_ = *pid;
}

Reaper::~Reaper() {
  line_ = {};
  ::waitpid(pid_, nullptr, 0);
}

void Reaper::add(pid_t group) {
  groups_.insert(group);
  send_groups();
}

void Reaper::remove(pid_t group) {
  groups_.erase(group);
  send_groups();
}

void Reaper::send_groups() {
  std::string line;
  for (const pid_t group : groups_) absl::StrAppend(&line, group, " ");
  line += '\n';
  ::send(line_.get(), line.data(), line.size(), MSG_NOSIGNAL);
}

}  // namespace holm::os
