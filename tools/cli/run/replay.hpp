// `holm replay`.
#pragma once

#include "tools/cli/command_line.hpp"

namespace holm::tools {

struct ReplayOptions {
  std::optional<std::filesystem::path> capsule;
  bool gdb = false;
  bool pdb = false;
  bool sanitize = false;
  bool rebuild = false;
  double deadline = 0;  ///< In seconds; 0 leaves it to the kernel.
  std::vector<std::string> breakpoints;
  std::vector<std::string> rest;  ///< A debugger's arguments, or else a wrapper.
};

ExitStatus replay_capsule(const CommandLine& line, const ReplayOptions& options);

}  // namespace holm::tools
