// Starting a program. It is never done with fork(), which gRPC's threads do not survive.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace holm::os {

struct Launch {
  std::vector<std::string> command;
  std::string directory;                 ///< If empty, the caller's.
  std::vector<std::string> environment;  ///< "NAME=value", on top of the caller's; the last wins.
  // Descriptors for its standard streams; -1 gives /dev/null.
  int input = -1;
  int output = -1;
  int errors = -1;
};

/// The program leads a new process group, and has every signal at its default.
absl::StatusOr<pid_t> spawn(const Launch& launch);

}  // namespace holm::os
