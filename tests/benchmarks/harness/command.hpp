// The `holm` command, as a user runs it.
#pragma once

#include <string>
#include <vector>

#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {

std::string holm_program();

/// Returns what it printed, and throws that if it fails.
std::string holm(const harness::TemporaryFolder& game, std::vector<std::string> words);

}  // namespace holm::benchmarks
