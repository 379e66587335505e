// The benchmarks. Each checks what was computed, and throws if it is wrong.
#pragma once

#include <vector>

#include "tests/benchmarks/measurement.hpp"

namespace holm::benchmarks {

std::vector<Result> time_empty_system();
std::vector<Result> time_motion();
std::vector<Result> time_emptied_archetypes();
std::vector<Result> time_recovery();
std::vector<Result> time_saves();
std::vector<Result> time_build();
std::vector<Result> time_hour();
std::vector<Result> time_rust();
std::vector<Result> time_python();
std::vector<Result> time_install();
std::vector<Result> time_editing();
std::vector<Result> time_swaps();
std::vector<Result> time_check();
std::vector<Result> time_peers();
std::vector<Result> time_growth();

}  // namespace holm::benchmarks
