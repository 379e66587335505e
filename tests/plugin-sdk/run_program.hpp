#pragma once

#include <string>
#include <vector>

#include "tests/harness/process.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::harness {

struct Printed {
  int exit_status = 0;
  std::string text;  ///< Standard output and error.
};

inline Printed run_program(const std::vector<std::string>& command) {
  const TemporaryFolder folder;
  const std::string log = folder.path("log");
  const int status = Process({.command = command, .output = log, .errors = log}).wait();
  return {status, folder.read("log")};
}

}  // namespace holm::harness
