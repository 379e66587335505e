// A command's result goes to standard output, and all else to standard error.
#pragma once

#include <unistd.h>

#include <string>

#include "tools/os/error.hpp"
#include "tools/os/file.hpp"

namespace holm::tools {

inline void print(const std::string& text) {
  if (!write_all(STDOUT_FILENO, text)) throw os_error("cannot write the output");
}

/// In one write, so that the kernel's lines do not cut into it.
inline void say(const std::string& line) {
  static_cast<void>(write_all(STDERR_FILENO, line + '\n'));
}

}  // namespace holm::tools
